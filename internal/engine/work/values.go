package work

import (
	"maps"
	"sync"
)

// Values are named texts that tasks set and read concurrently. The zero value is empty.
type Values struct {
	mu     sync.Mutex
	values map[string]string
}

// Set gives a name its value.
func (v *Values) Set(name, value string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.values == nil {
		v.values = map[string]string{}
	}
	v.values[name] = value
}

// All is a copy of the values.
func (v *Values) All() map[string]string {
	v.mu.Lock()
	defer v.mu.Unlock()
	all := map[string]string{}
	maps.Copy(all, v.values)
	return all
}

// Retain forgets the names that keep rejects.
func (v *Values) Retain(keep func(name string) bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	maps.DeleteFunc(v.values, func(name, _ string) bool { return !keep(name) })
}

// Clear forgets all values.
func (v *Values) Clear() { v.Retain(func(string) bool { return false }) }
