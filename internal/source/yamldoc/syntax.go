package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/verify/verify/internal/source/textfile"
)

// syntaxError places the parser's error, and names the invisible causes that it does not.
func syntaxError(file *textfile.File, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return file.At(0).Errorf("invalid YAML: %v", err)
	}
	pos := textfile.Pos{File: file, Line: load.Mark.Line, Column: max(load.Mark.Column, 1)}
	if pos.Line == 0 {
		pos = file.At(load.Mark.Index)
	}
	if strings.Contains(load.Message, "max depth") {
		return tooDeep(pos)
	}
	if problem := badIndent(pos); problem != nil {
		return problem
	}
	if strings.HasPrefix(file.Line(pos.Line), "```") {
		return pos.Errorf("this is a Markdown code fence; remove it")
	}
	if at := strings.Index(file.Text, ":\u00a0"); at >= 0 && file.At(at).Line <= pos.Line {
		return file.At(at + 1).Errorf("this is a no-break space; YAML needs a plain one after a key")
	}
	message := load.Message
	if from := load.ContextMark.Line; load.ContextMsg != "" && from != 0 && from != pos.Line {
		message += fmt.Sprintf(" (%s that began on line %d)", load.ContextMsg, from)
	}
	return pos.Errorf("invalid YAML: %s", message)
}

// badIndent finds a tab or no-break space in the indentation of the line at pos.
func badIndent(pos textfile.Pos) error {
	line := pos.File.Line(pos.Line)
	rest := strings.TrimLeft(line, " -")
	pos.Column = len(line) - len(rest) + 1
	switch first, _ := utf8.DecodeRuneInString(rest); first {
	case '\t':
		return pos.Errorf("this line is indented with a tab; YAML allows only spaces")
	case '\u00a0':
		return pos.Errorf("this line is indented with a no-break space; YAML allows only plain spaces")
	}
	return nil
}
