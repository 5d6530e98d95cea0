package application

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner"
	"github.com/verify/verify/internal/source/manifest"
	"github.com/verify/verify/pkg/k8sjob"
)

// drift lists the objects that someone has changed since the run wrote them.
func drift(subject Subject, seen *snapshot) []change {
	var changes []change
	for _, key := range slices.SortedFunc(maps.Keys(seen.objects), compareKeys) {
		written, position := subject.lastWrite(key)
		live := seen.objects[key]
		if position < 0 || holds(key, live, written.Object) {
			continue
		}
		// If the run's own write is the only candidate, the difference is admission's doing.
		others := slices.DeleteFunc(latest(writesOf(live.GetManagedFields(), contentPaths(key)...)), func(w write) bool {
			return w.manager == k8sjob.ManagedBy || w.manager == helmManager && written.Ledger == nil
		})
		if len(others) > 0 {
			c := changeBy(key, others)
			c.text = fmt.Sprintf("%s is no longer as this run deployed it: it was changed by %s", nameOf(key), c.by)
			changes = append(changes, c)
		}
	}
	return changes
}

// extras describes what a live object has beyond what the run wrote, where a person or a deploy tool has put it there.
// An apply leaves the fields of other managers, so a test may pass on one that the manifest has lost.
func extras(subject Subject, seen *snapshot) []string {
	var texts []string
	for _, key := range slices.SortedFunc(maps.Keys(seen.objects), compareKeys) {
		written, position := subject.lastWrite(key)
		live := seen.objects[key]
		writes := writesOf(live.GetManagedFields(), contentPaths(key)...)
		at := slices.IndexFunc(writes, func(w write) bool { return strings.HasPrefix(w.manager, "kubectl") })
		if position < 0 || at < 0 {
			continue
		}
		wanted := settingsOf(key, written.Object)
		more := slices.DeleteFunc(settingsOf(key, live), func(name string) bool { return slices.Contains(wanted, name) })
		if len(more) > 0 {
			texts = append(texts, fmt.Sprintf("%s has what its manifest does not, and was also written by %s: %s",
				nameOf(key), writes[at].manager, strings.Join(more, ", ")))
		}
	}
	return texts
}

// settingsOf names the keys of a ConfigMap or Secret, or the variables of a workload's containers.
func settingsOf(key owner.Key, object manifest.Object) []string {
	var names []string
	if classOf(key) == configuration {
		names = slices.Collect(maps.Keys(dataOf(object)))
	}
	for _, spec := range specsOf(podSpecOf(object)) {
		for _, variable := range spec.Env {
			names = append(names, variable.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// holds reports whether the live object still has the config or the containers that were written.
func holds(key owner.Key, live, written manifest.Object) bool {
	if classOf(key) != configuration {
		return matches(podSpecOf(written), podSpecOf(live))
	}
	data := dataOf(live)
	for name, value := range dataOf(written) {
		if !bytes.Equal(data[name], value) {
			return false
		}
	}
	return true
}

// matches compares what makes a container's version. It leaves aside what admission or the server's defaults add.
func matches(wanted, actual *corev1.PodSpec) bool {
	for _, want := range specsOf(wanted) {
		got, found := specNamed(actual, want.Name)
		if !found || !parseImage(want.Image).looksLike(parseImage(got.Image)) {
			return false
		}
		if !slices.Equal(want.Command, got.Command) || !slices.Equal(want.Args, got.Args) {
			return false
		}
		for _, variable := range want.Env {
			isSame := func(other corev1.EnvVar) bool { return other.Name == variable.Name && other.Value == variable.Value }
			if !slices.ContainsFunc(got.Env, isSame) {
				return false
			}
		}
	}
	return true
}

// dataOf gives the content of a ConfigMap or Secret, whichever field holds it.
func dataOf(object manifest.Object) map[string][]byte {
	data := map[string][]byte{}
	var texts map[string]string
	if object.GetKind() == "Secret" {
		secret, _ := objects.As[corev1.Secret](object) // the server has taken it
		maps.Copy(data, secret.Data)
		texts = secret.StringData
	} else {
		config, _ := objects.As[corev1.ConfigMap](object) // the same
		maps.Copy(data, config.BinaryData)
		texts = config.Data
	}
	for name, text := range texts {
		data[name] = []byte(text)
	}
	return data
}
