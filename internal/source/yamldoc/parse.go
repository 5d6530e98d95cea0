package yamldoc

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/verify/verify/internal/source/textfile"
)

// ReadFile returns the documents of the file at path that are not empty.
func ReadFile(path string) ([]*Node, error) {
	file, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(file)
}

// Parse returns the documents of file that are not empty.
func Parse(file *textfile.File) ([]*Node, error) {
	if err := checkPunctuation(file); err != nil {
		return nil, err
	}
	if looksLikeJSON(file.Text) && json.Valid([]byte(file.Text)) {
		document, err := parseJSON(file)
		return []*Node{document}, err
	}
	var documents []*Node
	c := converter{file: file, anchors: map[*yaml.Node]*converted{}}
	var total extent
	for decoder := yaml.NewDecoder(strings.NewReader(file.Text)); ; {
		var raw yaml.Node
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return documents, c.problems.Err()
		} else if err != nil {
			return nil, syntaxError(file, err)
		}
		for _, root := range raw.Content {
			document, err := c.convert(root)
			if err == nil {
				err = total.add(document.extent, document.node.Pos)
			}
			if err != nil {
				return nil, err
			}
			if !document.node.Absent() {
				documents = append(documents, document.node)
			}
		}
	}
}

// ParseString reads the YAML or JSON held in the String n. What it yields is reported at n.
func ParseString(n *Node) (*Node, error) {
	if looksLikeJSON(n.Text) {
		var syntax json.RawMessage
		if err := json.Unmarshal([]byte(n.Text), &syntax); err != nil {
			return nil, errors.New("invalid JSON: " + err.Error())
		}
	}
	documents, err := Parse(&textfile.File{Text: n.Text})
	if problem, ok := errors.AsType[*textfile.Problem](err); ok {
		return nil, errors.New(problem.Message)
	}
	switch len(documents) {
	case 0:
		return &Node{Pos: n.Pos}, nil
	case 1:
		place(documents[0], n.Pos)
		return documents[0], nil
	}
	return nil, errors.New("it holds several documents")
}

// place moves a tree that nothing shares yet to pos.
func place(n *Node, pos textfile.Pos) {
	n.Pos = pos
	for _, item := range n.Items {
		place(item, pos)
	}
	for i := range n.Fields {
		n.Fields[i].Pos = pos
		place(n.Fields[i].Value, pos)
	}
}

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

type converted struct {
	node *Node
	extent
}

type converter struct {
	file *textfile.File
	// anchors holds nil for an anchor whose value is still being converted.
	anchors  map[*yaml.Node]*converted
	problems textfile.Problems
}

func posOf(file *textfile.File, raw *yaml.Node) textfile.Pos {
	return textfile.Pos{File: file, Line: raw.Line, Column: raw.Column}
}

func (c *converter) pos(raw *yaml.Node) textfile.Pos { return posOf(c.file, raw) }

func (c *converter) convert(raw *yaml.Node) (*converted, error) {
	if raw.Kind == yaml.AliasNode {
		if target := c.anchors[raw.Alias]; target != nil {
			return target, nil
		}
		return nil, c.pos(raw).Errorf("alias *%s is inside the value that it names", raw.Value)
	}
	out := &converted{node: &Node{Pos: c.pos(raw), Text: raw.Value}, extent: extent{nodes: 1, text: len(raw.Value)}}
	children := make([]*Node, len(raw.Content))
	for i, rawChild := range raw.Content {
		child, err := c.convert(rawChild)
		if err == nil {
			err = out.add(child.extent, c.pos(rawChild))
		}
		if err != nil {
			return nil, err
		}
		children[i] = child.node
	}
	switch raw.Kind {
	case yaml.SequenceNode:
		out.node.Kind, out.node.Items = List, children
	case yaml.MappingNode:
		out.node.Kind, out.node.Fields = Map, c.fields(raw, children)
	default:
		out.node.Kind, out.node.literal = scalar(raw)
	}
	if raw.Anchor != "" {
		c.anchors[raw] = out
	}
	return out, nil
}

func (c *converter) fields(raw *yaml.Node, children []*Node) []Field {
	var own fieldSet
	var merged []*Node
	for i := 0; i+1 < len(children); i += 2 {
		key, value := children[i], children[i+1]
		switch {
		case raw.Content[i].ShortTag() == "!!merge" && value.Kind == List:
			merged = append(merged, value.Items...)
		case raw.Content[i].ShortTag() == "!!merge":
			merged = append(merged, value)
		case key.Kind == Map || key.Kind == List:
			c.problems.Add(key.Pos.Errorf("a key must be a string; if this is a {{template}}, put it in quotes"))
		default:
			c.problems.Add(own.add(Field{Key: key.Text, Pos: c.pos(raw.Content[i]), Value: value}))
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			c.problems.Add(source.Pos.Errorf("<< can merge only maps, not %s", source.Kind))
		}
		for _, field := range source.Fields {
			if _, taken := own.seen[field.Key]; !taken {
				c.problems.Add(own.add(field))
			}
		}
	}
	return own.fields
}

type fieldSet struct {
	fields []Field
	seen   map[string]textfile.Pos
}

func (s *fieldSet) add(field Field) error {
	if first, taken := s.seen[field.Key]; taken {
		return field.Pos.Errorf("key %q is already set on line %d", field.Key, first.Line)
	}
	if s.seen == nil {
		s.seen = map[string]textfile.Pos{}
	}
	s.seen[field.Key] = field.Pos
	s.fields = append(s.fields, field)
	return nil
}

func scalar(raw *yaml.Node) (kind Kind, literal string) {
	var (
		truth    bool
		whole    int64
		fraction float64
	)
	switch tag := raw.ShortTag(); {
	case tag == "!!null":
		return Null, ""
	case tag == "!!bool" && raw.Decode(&truth) == nil:
		return Bool, strconv.FormatBool(truth)
	case tag == "!!int" && raw.Decode(&whole) == nil:
		return Number, strconv.FormatInt(whole, 10)
	case tag == "!!float" && raw.Decode(&fraction) == nil && !math.IsInf(fraction, 0) && !math.IsNaN(fraction):
		return Number, strconv.FormatFloat(fraction, 'f', -1, 64)
	}
	return String, ""
}
