// Package mesh makes Jobs work where Istio injects its proxy.
package mesh

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/sys/fault"
	"github.com/verify/verify/internal/sys/memo"
	"github.com/verify/verify/pkg/diag"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

// Gate holds Jobs back until the injector is ready. A pod made before that would
// be refused or, worse, run without its proxy. Only a good answer is remembered,
// so that a later test or retry sees a cluster that has healed.
type Gate struct {
	Client   kubernetes.Interface
	Patience time.Duration

	namespaces memo.Map[string, *corev1.Namespace]
	injector   memo.Value[struct{}]
}

// Admit returns nil once the plan's Job may be created, and otherwise why not.
// Where a proxy may be injected, it asks for that to start before the test.
func (g *Gate) Admit(ctx context.Context, plan *k8sjob.Plan, sink result.Sink) *result.Diagnosis {
	template := &plan.Job.Spec.Template
	if optsOut(template) {
		return nil
	}
	namespace, err := g.namespace(ctx, plan.Job.Namespace, sink)
	if kube.Transient(err) || err != nil && ctx.Err() != nil {
		return diag.Refused("read the namespace", err, diag.Siblings{})
	}
	var labels map[string]string
	if err == nil {
		labels = namespace.Labels
	}
	asked := AsksForInjection(labels, template)
	// For a namespace that may not be read, the annotations do no harm.
	if asked || err != nil {
		annotate(&template.ObjectMeta, plan.NeedsNativeSidecars())
	}
	if !asked {
		return nil
	}
	return g.awaitInjector(ctx, plan.Job.Namespace, sink)
}

func (g *Gate) namespace(ctx context.Context, name string, sink result.Sink) (*corev1.Namespace, error) {
	return g.namespaces.Get(ctx, name, func(ctx context.Context) (*corev1.Namespace, error) {
		retry := kube.Telling(g.Patience, "read the namespace", sink)
		return kube.Fetch(ctx, retry, func(ctx context.Context) (*corev1.Namespace, error) {
			return g.Client.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
		})
	})
}

func (g *Gate) awaitInjector(ctx context.Context, namespace string, sink result.Sink) *result.Diagnosis {
	_, err := g.injector.Get(ctx, func(ctx context.Context) (struct{}, error) {
		if blocker := AwaitInjector(ctx, g.Client, g.Patience, namespace, sink); blocker != nil {
			return struct{}{}, &fault.Error{Diagnosis: blocker}
		}
		return struct{}{}, nil
	})
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return failure.Diagnosis
	}
	return diag.Refused("wait for Istio's injector", err, diag.Siblings{})
}

// AwaitInjector returns nil once the injector is ready, or if the user may not look at it.
func AwaitInjector(ctx context.Context, client kubernetes.Interface, patience time.Duration, namespace string, sink result.Sink) *result.Diagnosis {
	const action = "look for Istio's injector"
	told := ""
	for began := time.Now(); ; {
		injector, err := FindInjector(ctx, client, kube.Telling(patience, action, sink))
		if err != nil {
			return diag.Refused(action, err, diag.Siblings{})
		}
		if injector.State == Ready || injector.State == Unknown {
			return nil
		}
		blocker := diag.InjectorDown(diag.Injector{Namespace: namespace, Unready: injector.Evidence})
		if blocker.Code != told {
			told = blocker.Code
			sink(result.Event{Kind: result.Blocked, Diagnosis: blocker})
		}
		if time.Since(began) >= patience || !kube.Sleep(ctx, time.Second) {
			return blocker
		}
	}
}

const injectKey = "sidecar.istio.io/inject"

func optsOut(template *corev1.PodTemplateSpec) bool {
	return template.Spec.HostNetwork || cmp.Or(template.Labels[injectKey], template.Annotations[injectKey]) == "false"
}

// AsksForInjection follows Istio's rules, in which istio-injection outranks every other label.
func AsksForInjection(namespaceLabels map[string]string, template *corev1.PodTemplateSpec) bool {
	if optsOut(template) {
		return false
	}
	if choice, made := namespaceLabels["istio-injection"]; made {
		return choice == "enabled"
	}
	return namespaceLabels["istio.io/rev"] != "" || template.Labels["istio.io/rev"] != "" || template.Labels[injectKey] == "true"
}

// annotate leaves alone whatever the author has decided.
func annotate(meta *metav1.ObjectMeta, native bool) {
	const configKey, holdKey, nativeKey = "proxy.istio.io/config", "holdApplicationUntilProxyStarts", "sidecar.istio.io/nativeSidecar"
	if native && !metav1.HasAnnotation(*meta, nativeKey) {
		metav1.SetMetaDataAnnotation(meta, nativeKey, "true")
	}
	var config map[string]json.RawMessage
	if yaml.Unmarshal([]byte(meta.Annotations[configKey]), &config) != nil || config[holdKey] != nil {
		return
	}
	if config == nil {
		config = map[string]json.RawMessage{}
	}
	config[holdKey] = json.RawMessage("true")
	if text, err := yaml.Marshal(config); err == nil {
		metav1.SetMetaDataAnnotation(meta, configKey, string(text))
	}
}
