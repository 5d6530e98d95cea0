package config

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/verify/verify/internal/source/yamldoc"
)

// Values maps dotted keys, as helm's --set takes them, to text. They may be written as nested maps.
type Values map[string]string

// UnmarshalJSON flattens maps and lists. Of two spellings of one key, the later one wins.
func (v *Values) UnmarshalJSON(data []byte) error {
	var top map[string]json.RawMessage
	if err := json.Unmarshal(data, &top); err != nil {
		return fmt.Errorf("%.40s is not a map", data)
	}
	*v = Values{}
	if top == nil {
		return nil
	}
	return v.addFields("", data)
}

// addFields goes through a JSON object in the order in which it is written, which a Go map would lose.
func (v Values) addFields(prefix string, object []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := v.add(fmt.Sprint(prefix, name), value); err != nil {
			return err
		}
	}
	return nil
}

func (v Values) add(key string, value json.RawMessage) error {
	switch value[0] {
	case '{':
		return v.addFields(key+".", value)
	case '[':
		var items []json.RawMessage
		if err := json.Unmarshal(value, &items); err != nil {
			return err
		}
		for i, item := range items {
			if err := v.add(fmt.Sprintf("%s[%d]", key, i), item); err != nil {
				return err
			}
		}
	case '"':
		var text string
		if err := json.Unmarshal(value, &text); err != nil {
			return err
		}
		v[key] = text
	default:
		v[key] = string(value)
	}
	return nil
}

// withPatchedValuesLast makes a patch's Helm value win over another spelling of its key, wherever the patch has put it.
// patched are the values of the patches, in the order in which they were applied.
func withPatchedValuesLast(document *yamldoc.Node, patched []*yamldoc.Node) *yamldoc.Node {
	rank := map[*yamldoc.Node]int{}
	for i, value := range patched {
		for _, leaf := range leavesOf("", value) {
			rank[leaf.Value] = i + 1
		}
	}
	return eachValues(document, func(values *yamldoc.Node) *yamldoc.Node { return flatByRank(values, rank) })
}

// eachValues changes every release's setValues and setValueTemplates.
func eachValues(document *yamldoc.Node, change func(values *yamldoc.Node) *yamldoc.Node) *yamldoc.Node {
	for _, section := range []string{"deploy", "manifests"} {
		document = eachItem(document, []string{section, "helm", "releases"}, func(release *yamldoc.Node) *yamldoc.Node {
			for _, key := range []string{"setValues", "setValueTemplates"} {
				if values := release.Get(key); values.Is(yamldoc.Map) {
					release = release.With(key, change(values))
				}
			}
			return release
		})
	}
	return document
}

// withValuesAsWritten keeps 1.10 from becoming 1.1 on its way to Helm, and 0123 from becoming 83.
func withValuesAsWritten(document *yamldoc.Node) *yamldoc.Node {
	return eachValues(document, func(values *yamldoc.Node) *yamldoc.Node {
		flat := flatByRank(values, nil)
		for i, field := range flat.Fields {
			if field.Value.Is(yamldoc.Number) {
				flat.Fields[i].Value = yamldoc.NewString(field.Value.Text, field.Value.Pos)
			}
		}
		return flat
	})
}

// flatByRank gives each value its dotted key. Where two get the same key, the higher rank wins, and then the later one.
func flatByRank(values *yamldoc.Node, rank map[*yamldoc.Node]int) *yamldoc.Node {
	flat := &yamldoc.Node{Kind: yamldoc.Map, Pos: values.Pos}
	indexOf := map[string]int{}
	for _, field := range values.Fields {
		for _, leaf := range leavesOf(field.Key, field.Value) {
			at, isTaken := indexOf[leaf.Key]
			switch {
			case !isTaken:
				indexOf[leaf.Key] = len(flat.Fields)
				flat.Fields = append(flat.Fields, leaf)
			case rank[leaf.Value] >= rank[flat.Fields[at].Value]:
				flat.Fields[at] = leaf
			}
		}
	}
	return flat
}

// leavesOf lists the scalars under a key, each with its dotted key.
func leavesOf(key string, value *yamldoc.Node) []yamldoc.Field {
	if !value.Is(yamldoc.Map) && !value.Is(yamldoc.List) {
		return []yamldoc.Field{{Key: key, Pos: value.PosOf(), Value: value}}
	}
	var leaves []yamldoc.Field
	for _, field := range value.Fields {
		leaves = append(leaves, leavesOf(key+"."+field.Key, field.Value)...)
	}
	for i, item := range value.Items {
		leaves = append(leaves, leavesOf(fmt.Sprintf("%s[%d]", key, i), item)...)
	}
	return leaves
}
