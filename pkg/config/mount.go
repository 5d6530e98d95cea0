package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
)

// Mount puts a file or folder of this machine into a Docker container.
// It may also be written as SOURCE:TARGET or SOURCE:TARGET:ro.
type Mount struct {
	Source   string `json:"source" doc:"The file or folder, relative to the config."`
	Target   string `json:"target" doc:"Its absolute path in the container."`
	ReadOnly bool   `json:"readOnly" doc:"Keeps the container from changing it."`
}

type plainMount Mount

// YAMLForms lists the two ways to write one.
func (Mount) YAMLForms() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[plainMount]()}
}

var shortMount = regexp.MustCompile(`^(.+):(/[^:]*)(?::(ro|rw))?$`)

// UnmarshalJSON reads either form.
func (m *Mount) UnmarshalJSON(data []byte) error {
	var short string
	if json.Unmarshal(data, &short) != nil {
		return json.Unmarshal(data, (*plainMount)(m))
	}
	parts := shortMount.FindStringSubmatch(short)
	if parts == nil {
		return fmt.Errorf("%q is not of the form SOURCE:/TARGET or SOURCE:/TARGET:ro", short)
	}
	*m = Mount{Source: parts[1], Target: parts[2], ReadOnly: parts[3] == "ro"}
	return nil
}
