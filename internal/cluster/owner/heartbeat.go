package owner

import (
	"context"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// beat shows a `verify clean --run-id` on another machine that the run is alive. A beat that fails is made up for by the next.
func (h *Holdings) beat(ctx context.Context, c objects.Client) {
	for count := 1; kube.Sleep(ctx, marks.HeartbeatPeriod); count++ {
		for _, s := range h.heartbeatCarriers() {
			_, _ = s.remarkAs(ctx, c, marks.HeartbeatManager, func(found *Found) (marks.Marks, error) {
				m := found.Marks
				if isHeldHere(m) {
					m.Beat = strconv.Itoa(count)
				}
				return m, nil
			})
		}
	}
}

// drawback is what speaks against a thing as the carrier of a heartbeat, from the least to the worst.
type drawback int

const (
	noDrawback drawback = iota
	// A Service's labels are copied to its endpoints.
	labelsAreCopied
	// For each beat the API server stores the whole object again, and sends it to all who watch it.
	costsMuchToWrite
	// A Job or Pod may soon be gone.
	mayVanish
)

// heartbeatCarriers picks one thing in each namespace, and one outside any, on which a new label has the least effect.
func (h *Holdings) heartbeatCarriers() map[string]Subject {
	h.mu.Lock()
	defer h.mu.Unlock()
	carriers := map[string]Subject{}
	for _, s := range h.subjects {
		// An operator may copy the labels of a custom resource to its pods, and restart them.
		isBuiltIn := !strings.Contains(s.Key.Group, ".") || s.Key.Group == "rbac.authorization.k8s.io" || s.Key.Group == "apiextensions.k8s.io"
		if !isBuiltIn && s.Key.Kind != ReleaseKind {
			continue
		}
		chosen, hasOne := carriers[s.Key.Namespace]
		// Among Jobs and Pods, the latest is the likeliest to be there still.
		if !hasOne || h.drawbackOf(s.Key) < h.drawbackOf(chosen.Key) || h.drawbackOf(chosen.Key) == mayVanish {
			carriers[s.Key.Namespace] = s
		}
	}
	return carriers
}

// drawbackOf needs h.mu to be held.
func (h *Holdings) drawbackOf(key Key) drawback {
	switch {
	case key.Kind == "Job" || key.Kind == "Pod":
		return mayVanish
	case h.isLarge[key]:
		return costsMuchToWrite
	case key.Kind == "Service":
		return labelsAreCopied
	}
	return noDrawback
}

// isLarge is true of a piece of the helper, for example, or of a ConfigMap full of dashboards.
func isLarge(object manifest.Object) bool {
	const mostBytes = 64 << 10
	encoded, _ := object.MarshalJSON() // it has come as JSON
	return len(encoded) > mostBytes
}
