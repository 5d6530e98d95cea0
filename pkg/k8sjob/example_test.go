package k8sjob_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

func ExampleCompose() {
	plan, err := k8sjob.Compose(k8sjob.Spec{
		Name: "Smoke test", RunID: "nightly", Suffix: "1",
		Container: []byte(`{"image": "busybox", "command": ["wget", "-qO-", "http://shop"]}`),
		Overrides: []byte(`{"spec": {"activeDeadlineSeconds": 60}}`),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Job.Name, *plan.Job.Spec.BackoffLimit, *plan.Job.Spec.ActiveDeadlineSeconds)
	// Output: smoke-test-1 0 60
}

func ExampleRunner_Run() {
	cluster, err := clientcmd.BuildConfigFromFlags("", clientcmd.RecommendedHomeFile)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := k8sjob.Compose(k8sjob.Spec{Name: "hello", RunID: k8sjob.NewID(), Suffix: k8sjob.NewID(), Container: []byte(`{"image": "busybox"}`)})
	if err != nil {
		log.Fatal(err)
	}
	runner, err := k8sjob.NewRunner(cluster, k8sjob.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer runner.Close()
	verdict := runner.Run(context.Background(), plan, func(event result.Event) { fmt.Println(event.Kind, event.Text) })
	fmt.Println(verdict.Outcome)
}
