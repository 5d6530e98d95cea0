package yamldoc

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
)

// jsonParser exists because YAML parsers refuse some valid JSON, such as escaped surrogate pairs.
type jsonParser struct {
	decoder *json.Decoder
	text    string
	offset  int
	pos     textfile.Pos
}

func newJSONParser(file *textfile.File) *jsonParser {
	decoder := json.NewDecoder(strings.NewReader(file.Text))
	decoder.UseNumber()
	return &jsonParser{decoder: decoder, text: file.Text, pos: file.At(0)}
}

func parseJSON(file *textfile.File) (*Node, error) { return newJSONParser(file).value(0) }

// nextPos is where the next token starts.
func (p *jsonParser) nextPos() textfile.Pos {
	start := len(p.text) - len(strings.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:"))
	p.pos, p.offset = p.pos.Advance(p.text[p.offset:start]), start
	return p.pos
}

func (p *jsonParser) value(depth int) (*Node, error) {
	node := &Node{Pos: p.nextPos()}
	if depth >= MaxDepth {
		return nil, tooDeep(node.Pos)
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, node.Pos.Errorf("invalid JSON: %v", err)
	}
	switch token := token.(type) {
	case string:
		node.Kind, node.Text = String, token
	case json.Number:
		node.Kind, node.Text, node.literal = Number, token.String(), token.String()
	case bool:
		node.Kind, node.Text, node.literal = Bool, strconv.FormatBool(token), strconv.FormatBool(token)
	case json.Delim:
		node.Kind = List
		if token == '{' {
			node.Kind = Map
		}
		return node, p.members(node, depth+1)
	}
	return node, nil
}

func (p *jsonParser) members(parent *Node, depth int) error {
	var set fieldSet
	for p.decoder.More() {
		first, err := p.value(depth)
		if err != nil {
			return err
		}
		if parent.Kind == List {
			parent.Items = append(parent.Items, first)
			continue
		}
		value, err := p.value(depth)
		if err != nil {
			return err
		}
		if err := set.add(Field{Key: first.Text, Pos: first.Pos, Value: value}); err != nil {
			return err
		}
	}
	parent.Fields = set.fields
	_, err := p.decoder.Token()
	return err
}
