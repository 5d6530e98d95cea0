// Package cycle finds cycles among named things that need each other.
package cycle

import "slices"

// Find returns a path that ends where it began, or nil if there is none.
func Find(names []string, needs func(name string) []string) []string {
	const open, closed = 1, 2
	state := make(map[string]int, len(names))
	var path []string
	var visit func(name string) []string
	visit = func(name string) []string {
		switch state[name] {
		case closed:
			return nil
		case open:
			return append(path[slices.Index(path, name):], name)
		}
		state[name] = open
		path = append(path, name)
		for _, need := range needs(name) {
			if cycle := visit(need); cycle != nil {
				return cycle
			}
		}
		path = path[:len(path)-1]
		state[name] = closed
		return nil
	}
	for _, name := range names {
		if cycle := visit(name); cycle != nil {
			return cycle
		}
	}
	return nil
}
