// Command library runs one Job from Go, in the current kube context, and exits 0 if it passed.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

func main() {
	verdict, err := runJob()
	if err != nil {
		log.Fatal(err)
	}
	if fmt.Println(verdict.Outcome); verdict.Diagnosis != nil {
		fmt.Println(verdict.Diagnosis.Cause, "\nfix:", verdict.Diagnosis.Fix)
	}
	if verdict.Outcome != result.Passed || len(verdict.Leftovers) > 0 {
		os.Exit(1)
	}
}

func runJob() (verdict result.Verdict, err error) {
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
	cluster, err := kubeconfig.ClientConfig()
	if err != nil {
		return verdict, err
	}
	namespace, _, err := kubeconfig.Namespace()
	if err != nil {
		return verdict, err
	}
	plan, err := k8sjob.Compose(k8sjob.Spec{
		Name: "hello", Namespace: namespace, Timeout: 2 * time.Minute, RunID: k8sjob.NewID(), Suffix: k8sjob.NewID(),
		Container: []byte(`{"image": "busybox:1.35", "command": ["echo", "hello from a Job"]}`),
	})
	if err != nil {
		return verdict, err
	}
	runner, err := k8sjob.NewRunner(cluster, k8sjob.Options{})
	if err != nil {
		return verdict, err
	}
	defer runner.Close()
	// On Ctrl-C, Run removes the Job before it returns.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return runner.Run(ctx, plan, func(event result.Event) {
		if event.Kind == result.Log {
			fmt.Println(event.Text)
		}
	}), nil
}
