package loader

import (
	"context"
	"slices"
	"strings"

	"github.com/verify/verify/internal/cluster/site"
	"github.com/verify/verify/internal/source/image"
	"github.com/verify/verify/internal/stage/build/store"
	"github.com/verify/verify/internal/sys/tool"
)

// presence is what the nodes' runtimes say of an image. A Node object would not do: its list is late, and holds only the 50 largest.
type presence struct {
	// lacking names the nodes that do not have it.
	lacking []string
	// isComplete says that every node has answered.
	isComplete bool
}

func (p presence) isEverywhere() bool { return p.isComplete && len(p.lacking) == 0 }

func (l Loader) look(ctx context.Context, reference string) presence {
	if l.cluster.Product == site.Minikube {
		out, _ := tool.Runner{}.Output(ctx, "minikube", "image", "ls", "--profile", l.cluster.Name)
		return presenceIn(out, "any node", reference)
	}
	nodes := l.nodeContainers(ctx)
	found := presence{isComplete: len(nodes) > 0}
	for _, node := range nodes {
		out, _ := store.AskEngine(ctx, "exec", node, "ctr", "--namespace=k8s.io", "images", "list", "--quiet")
		own := presenceIn(out, "node "+node, reference)
		found.lacking = append(found.lacking, own.lacking...)
		found.isComplete = found.isComplete && own.isComplete
	}
	return found
}

// presenceIn reads a list of images. One without any is no answer, since a node runs some of its own.
func presenceIn(list, node, reference string) presence {
	var names []string
	for line := range strings.Lines(list) {
		if name := strings.TrimSpace(line); image.Repository(name) != name {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return presence{}
	}
	if slices.ContainsFunc(names, func(name string) bool { return image.Same(name, reference) }) {
		return presence{isComplete: true}
	}
	return presence{isComplete: true, lacking: []string{node}}
}

// nodeContainers finds the nodes by the labels that kind and k3d put on them. It finds none if the engine cannot be asked.
func (l Loader) nodeContainers(ctx context.Context) []string {
	prefix, roles := "io.x-k8s.kind.", []string{"control-plane", "worker"}
	if l.cluster.Product == site.K3d {
		prefix, roles = "k3d.", []string{"server", "agent"}
	}
	var nodes []string
	for _, role := range roles {
		out, err := store.AskEngine(ctx, "ps", "--format", "{{.Names}}",
			"--filter", "label="+prefix+"cluster="+l.cluster.Name, "--filter", "label="+prefix+"role="+role)
		if err != nil {
			return nil
		}
		nodes = append(nodes, strings.Fields(out)...)
	}
	return nodes
}
