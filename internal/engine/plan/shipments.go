package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/verify/verify/internal/executor/ship"
	"github.com/verify/verify/internal/sys/watch"
	"github.com/verify/verify/pkg/config"
	"github.com/verify/verify/pkg/k8sjob"
)

// shipments holds each set of a test's `files` once, however many tests ship it.
type shipments map[string][]k8sjob.Shipment

// shippedPaths maps each of the test's targets to the path on this machine.
func shippedPaths(test config.Test) map[string]string {
	paths := make(map[string]string, len(test.Files))
	for target, source := range test.Files {
		paths[target] = test.Beside("files."+target, source)
	}
	return paths
}

func shipmentInputs(test config.Test) []watch.Input {
	var inputs []watch.Input
	for _, path := range slices.Sorted(maps.Values(shippedPaths(test))) {
		inputs = append(inputs, watch.Path(path).LessDroppings())
	}
	return inputs
}

func (s shipments) of(test config.Test) ([]k8sjob.Shipment, error) {
	paths := shippedPaths(test)
	key := fmt.Sprintf("%q", paths)
	if known, isRead := s[key]; isRead {
		return known, nil
	}
	var (
		all    []k8sjob.Shipment
		reader ship.Reader
	)
	for _, target := range slices.Sorted(maps.Keys(paths)) {
		shipment, err := reader.Read(paths[target], target)
		if err != nil {
			return nil, test.Errorf("files."+target, "%v", err)
		}
		all = append(all, shipment)
	}
	s[key] = all
	return all, nil
}
