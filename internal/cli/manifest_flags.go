package cli

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/verify/verify/internal/engine/plan"
	"github.com/verify/verify/internal/source/envfile"
	"github.com/verify/verify/pkg/config"
)

// manifestFlags change how the application is rendered.
type manifestFlags struct {
	set                  []string
	valueFile, rulesFile string
}

func (m *manifestFlags) addTo(flags *pflag.FlagSet) {
	flags.StringArrayVar(&m.set, "set", nil, "set a Helm value, or a manifest field marked from-param, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&m.valueFile, "set-value-file", "", "a `file` of NAME=VALUE lines, each taken like --set; --set itself wins")
	flags.StringVar(&m.rulesFile, "resource-selector-rules-file", "",
		"a `file` with allow and deny rules for where images are replaced; they override the config's resourceSelector")
}

// readInto is called for each plan, so that the dev loop sees a change to the files.
func (m *manifestFlags) readInto(settings *plan.Settings) error {
	settings.Set = map[string]string{}
	if m.valueFile != "" {
		variables, err := envfile.Read(m.valueFile)
		if err != nil {
			return err
		}
		for _, variable := range variables {
			settings.Set[variable.Name] = variable.Value
		}
		settings.Files = append(settings.Files, m.valueFile)
	}
	for _, text := range m.set {
		if err := addAssignments(settings.Set, text); err != nil {
			return fmt.Errorf("--set: %w", err)
		}
	}
	if m.rulesFile == "" {
		return nil
	}
	settings.Files = append(settings.Files, m.rulesFile)
	var err error
	settings.ResourceSelector, err = config.ReadResourceSelector(m.rulesFile)
	return err
}

// addAssignments reads a=1,b=2 as a line of CSV, as Skaffold does. A part without = goes on with the value before it, as in a=[x,y].
func addAssignments(values map[string]string, text string) error {
	errMalformed := errors.New("a value must be of the form NAME=VALUE") // the text may be a secret
	reader := csv.NewReader(strings.NewReader(text))
	reader.LazyQuotes = true
	lines, err := reader.ReadAll()
	if err != nil || len(lines) != 1 {
		return errors.New("a value must be one line of the form NAME=VALUE; --set-value-file takes longer ones")
	}
	latest := ""
	for _, part := range lines[0] {
		name, value, isAssignment := strings.Cut(part, "=")
		switch {
		case isAssignment && name != "":
			values[name], latest = value, name
		case latest != "":
			values[latest] += "," + part
		default:
			return errMalformed
		}
	}
	return nil
}
