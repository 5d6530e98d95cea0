package manifest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// Setters are values for the fields that a comment marks, as in `replicas: 1 # from-param: ${replicas}`.
type Setters map[string]string

const setterComment = "# from-param:"

var setterName = regexp.MustCompile(`\$\{([^}]*)\}`)

// Apply gives YAML text with its marked fields set.
func (s Setters) Apply(text string) (string, error) {
	if len(s) == 0 || !strings.Contains(text, setterComment) {
		return text, nil
	}
	var edited strings.Builder
	decoder := kyaml.NewDecoder(strings.NewReader(text))
	for {
		var document kyaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return edited.String(), nil
		}
		if err != nil {
			return "", fmt.Errorf("cannot set its from-param fields: %w", err)
		}
		if err := s.setUnder(&document, false); err != nil {
			return "", err
		}
		written, err := kyaml.String(&document)
		if err != nil {
			return "", err
		}
		edited.WriteString("---\n" + written)
	}
}

// mapsOfText are the keys whose maps hold only text, whatever a value looks like.
var mapsOfText = []string{"data", "stringData", "labels", "annotations"}

func (s Setters) setUnder(parent *kyaml.Node, holdsText bool) error {
	for i, node := range parent.Content {
		isInMap := parent.Kind == kyaml.MappingNode
		if isInMap && i%2 == 0 {
			continue
		}
		comment := node.LineComment
		// The comment of a list in block style is on the line of its key. There it would break a list that has become empty.
		if isInMap && comment == "" {
			key := parent.Content[i-1]
			comment, key.LineComment = key.LineComment, ""
		}
		written := node.Value
		isText := holdsText && node.ShortTag() == kyaml.NodeTagString
		if err := s.set(node, comment); err != nil {
			return fmt.Errorf("line %d: %w", node.Line, err)
		}
		if isText && node.Value != written {
			node.Style = kyaml.DoubleQuotedStyle
		}
		isMapOfText := isInMap && slices.Contains(mapsOfText, parent.Content[i-1].Value)
		if err := s.setUnder(node, isMapOfText); err != nil {
			return err
		}
	}
	return nil
}

func (s Setters) set(node *kyaml.Node, comment string) error {
	pattern, isMarked := strings.CutPrefix(comment, setterComment)
	pattern = strings.TrimSpace(pattern)
	if !isMarked || !slices.ContainsFunc(namesIn(pattern), s.has) {
		return nil
	}
	switch node.Kind {
	case kyaml.ScalarNode:
		return s.setScalar(node, pattern)
	case kyaml.SequenceNode:
		return s.setList(node, pattern)
	default:
		return fmt.Errorf("%s marks neither a single value nor a list", pattern)
	}
}

func (s Setters) has(name string) bool {
	_, isSet := s[name]
	return isSet
}

func namesIn(pattern string) []string {
	var names []string
	for _, match := range setterName.FindAllStringSubmatch(pattern, -1) {
		names = append(names, match[1])
	}
	return names
}

// setScalar takes the names that have no value from the field as it is written.
func (s Setters) setScalar(node *kyaml.Node, pattern string) error {
	between := setterName.Split(pattern, -1)
	quoted := make([]string, len(between))
	for i, text := range between {
		quoted[i] = regexp.QuoteMeta(text)
	}
	written := regexp.MustCompile("^" + strings.Join(quoted, "(.+)") + "$").FindStringSubmatch(node.Value)

	var value strings.Builder
	value.WriteString(between[0])
	for i, name := range namesIn(pattern) {
		switch {
		case s.has(name):
			value.WriteString(s[name])
		case written != nil:
			value.WriteString(written[i+1])
		default:
			return fmt.Errorf("%s also needs a value for %s; give one with --set", pattern, name)
		}
		value.WriteString(between[i+1])
	}
	// Without a tag, a field in quotes stays a string, and any other gets the type of its new value.
	node.Value, node.Tag = value.String(), ""
	if node.Value == "" {
		node.Style = kyaml.DoubleQuotedStyle
	}
	return nil
}

func (s Setters) setList(node *kyaml.Node, pattern string) error {
	name := namesIn(pattern)[0]
	if pattern != "${"+name+"}" {
		return fmt.Errorf("a list takes one whole value, as in ${%s}, and not %s", name, pattern)
	}
	node.Content = nil
	if s[name] == "" {
		return nil
	}
	list, err := kyaml.Parse(s[name])
	if err != nil || list.YNode().Kind != kyaml.SequenceNode {
		return fmt.Errorf("%s is a list, so its value must read like [a, b]", name)
	}
	node.Content = list.YNode().Content
	return nil
}
