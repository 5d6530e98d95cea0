package yamldoc

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/verify/verify/internal/source/textfile"
)

// MaxDepth is how deep values may nest.
const MaxDepth = 100

// extent is the size of a value with its aliases expanded.
type extent struct{ nodes, text, depth int }

func (e *extent) add(child extent, pos textfile.Pos) error {
	e.nodes += child.nodes
	e.text += child.text
	e.depth = max(e.depth, child.depth+1)
	switch {
	case e.depth > MaxDepth:
		return tooDeep(pos)
	case e.nodes > textfile.MaxValues || e.text > textfile.MaxExpanded:
		return pos.Errorf("with its aliases expanded, the file exceeds %w of %d values or %d MiB",
			textfile.ErrLimit, textfile.MaxValues, textfile.MaxExpanded>>20)
	}
	return nil
}

func tooDeep(pos textfile.Pos) error {
	return pos.Errorf("values nest deeper than %w of %d levels", textfile.ErrLimit, MaxDepth)
}

// checkPunctuation refuses a file with too many values before the parser has spent memory on them.
// Nearly every value starts or ends in one of the counted signs.
func checkPunctuation(file *textfile.File) error {
	starts := strings.Count(file.Text, "[") + strings.Count(file.Text, "{") + strings.Count(file.Text, "- ")
	ends := strings.Count(file.Text, ",") + strings.Count(file.Text, "\n")
	if max(starts, ends) > textfile.MaxValues {
		return file.At(0).Errorf("the file exceeds %w of %d values or lines", textfile.ErrLimit, textfile.MaxValues)
	}
	return nil
}

// CheckLimits is for a file that another parser, which has no such limits, is about to read.
// It expands nothing, and leaves all other mistakes to that parser.
func CheckLimits(file *textfile.File) error {
	return new(Budget).Spend(file)
}

// Budget holds several files to the limits of one. Its zero value is ready.
type Budget struct{ spent extent }

// Spend is CheckLimits for one more file.
func (b *Budget) Spend(file *textfile.File) error {
	if err := textfile.CheckSize(cmp.Or(file.Name, "the text"), len(file.Text)); err != nil {
		return err
	}
	if err := checkPunctuation(file); err != nil {
		return err
	}
	if looksLikeJSON(file.Text) && isJSONStream(file.Text) {
		return b.spendJSON(file)
	}
	return b.spendYAML(file)
}

// isJSONStream allows several values in a row, as kubectl does.
func isJSONStream(text string) bool {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

func (b *Budget) spendJSON(file *textfile.File) error {
	parser := newJSONParser(file)
	depth := 0
	for {
		pos := parser.nextPos()
		token, err := parser.decoder.Token()
		if err != nil {
			return nil // the end, since the text is known to be valid
		}
		if token == json.Delim('}') || token == json.Delim(']') {
			depth--
			continue
		}
		text, _ := token.(string)
		if err := b.spent.add(extent{nodes: 1, text: len(text), depth: depth}, pos); err != nil {
			return err
		}
		if token == json.Delim('{') || token == json.Delim('[') {
			depth++
		}
	}
}

func (b *Budget) spendYAML(file *textfile.File) error {
	decoder := yaml.NewDecoder(strings.NewReader(file.Text))
	m := measurer{file: file, anchors: map[*yaml.Node]extent{}}
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return limitIn(syntaxError(file, err))
		}
		for _, root := range document.Content {
			size, err := m.measure(root)
			if err != nil {
				return err
			}
			if err := b.spent.add(size, posOf(file, root)); err != nil {
				return err
			}
		}
	}
}

// limitIn is nil unless err is about a limit.
func limitIn(err error) error {
	if errors.Is(err, textfile.ErrLimit) {
		return err
	}
	return nil
}

type measurer struct {
	file    *textfile.File
	anchors map[*yaml.Node]extent
}

func (m measurer) measure(raw *yaml.Node) (extent, error) {
	if raw.Kind == yaml.AliasNode {
		size, isComplete := m.anchors[raw.Alias]
		if !isComplete {
			return size, posOf(m.file, raw).Errorf("alias *%s is inside the value that it names, which so nests deeper than %w of %d levels",
				raw.Value, textfile.ErrLimit, MaxDepth)
		}
		return size, nil
	}
	size := extent{nodes: 1, text: len(raw.Value)}
	for _, child := range raw.Content {
		childSize, err := m.measure(child)
		if err != nil {
			return size, err
		}
		if err := size.add(childSize, posOf(m.file, child)); err != nil {
			return size, err
		}
	}
	if raw.Anchor != "" {
		m.anchors[raw] = size
	}
	return size, nil
}
