package config

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", must(jsonschema.UnmarshalJSON(bytes.NewReader(must(Schema()))))); err != nil {
		t.Fatal(err)
	}
	schema := must(compiler.Compile("schema.json"))
	cases := map[string]bool{
		"verify: [{name: a, timeout: 2m, host: {command: [sleep, 1], env: {A: 1}}}]":                                      true,
		"verify: [{name: a, container: {image: i}, executionMode: {local: {mounts: ['a:/b', {source: a, target: /b}]}}}]": true,
		"verify: [{name: a, container: {image: i, comand: [x]}}]":                                                         false,
		"verify: [{name: a, container: {image: i}, mesh: never}]":                                                         false,
		"verify: {name: a}": false,
	}
	documents := map[string]bool{}
	for text, valid := range cases {
		documents["apiVersion: verify/v1\n"+text] = valid
	}
	for _, path := range must(filepath.Glob("../../examples/*/[sv][ke]*[dy].yaml")) {
		documents[string(must(os.ReadFile(path)))] = true
	}
	for text, valid := range documents {
		schemaErr := schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(must(yaml.YAMLToJSON([]byte(text)))))))
		_, loadErr := Load(t.Context(), Options{File: "-", Stdin: bytes.NewReader([]byte(text))})
		if (schemaErr == nil) != valid || (loadErr == nil) != valid {
			t.Errorf("%s\nthe schema says %v, and the loader %v", text, schemaErr, loadErr)
		}
	}
}

func TestEveryKeyIsDescribed(t *testing.T) {
	for _, key := range Keys() {
		if key.Doc == "" {
			t.Errorf("%s has no description", key.Path)
		}
	}
}
