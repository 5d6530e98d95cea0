package runner

import (
	"fmt"
	"strings"

	"github.com/verify/verify/internal/sys/cycle"
)

// indexGraph maps names to positions, and refuses a graph that could not run to its end.
func indexGraph(tasks []Task) (map[string]int, error) {
	index := make(map[string]int, len(tasks))
	names := make([]string, len(tasks))
	for i, task := range tasks {
		if _, taken := index[task.Name]; taken {
			return nil, fmt.Errorf("two tasks are named %q", task.Name)
		}
		index[task.Name], names[i] = i, task.Name
	}
	for _, task := range tasks {
		for _, need := range task.Needs {
			if _, known := index[need]; !known {
				return nil, fmt.Errorf("task %q needs %q, which does not exist", task.Name, need)
			}
		}
	}
	if loop := cycle.Find(names, func(name string) []string { return tasks[index[name]].Needs }); loop != nil {
		return nil, fmt.Errorf("tasks need each other: %s", strings.Join(loop, " -> "))
	}
	return index, nil
}
