package engine

import (
	"fmt"
	"path/filepath"
	"sync"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/verify/verify/internal/executor"
	"github.com/verify/verify/internal/sys/process"
	"github.com/verify/verify/internal/sys/scratch"
)

// userEnv points host tests, hooks and custom commands at the run's context and namespace. kubeconfig may be nil, and namespace empty.
// Each command gets a file of its own, so that one which switches contexts does not take the others with it.
func userEnv(kubeconfig *clientcmdapi.Config, namespace string) process.UserEnv {
	sweepOnce := sync.OnceFunc(scratch.Sweep)
	return func() (env []string, release func(), err error) {
		if namespace != "" {
			env = append(env, executor.NamespaceVariable+"="+namespace)
		}
		if kubeconfig == nil {
			return env, func() {}, nil
		}
		sweepOnce()
		folder, err := scratch.New()
		if err != nil {
			return nil, nil, fmt.Errorf("cannot write its kubeconfig; set TMPDIR to a writable folder: %w", err)
		}
		path := filepath.Join(folder.Path, "config")
		if err := clientcmd.WriteToFile(*kubeconfig, path); err != nil {
			folder.Remove()
			return nil, nil, fmt.Errorf("cannot write its kubeconfig: %w", err)
		}
		return append(env, clientcmd.RecommendedConfigPathEnvVar+"="+path), folder.Remove, nil
	}
}
