// Package kubectlflags reads the flags that a Skaffold config has for kubectl. Objects are applied without kubectl, so each flag is
// either followed by other means, or makes no difference, or is refused.
package kubectlflags

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
)

// Flags are those that make a difference to what `kubectl apply` does.
type Flags struct {
	Namespace, Context string
	// Selector picks the objects to apply. It is nil for all.
	Selector labels.Selector
	// Force replaces an object that cannot be updated.
	Force bool
	// DropsUnknownFields says that a field which the cluster does not know is no error.
	DropsUnknownFields bool
}

// connectionFlags choose a cluster or a user. They are flags of verify too, where they reach the tests and Helm as well.
var connectionFlags = []string{"kubeconfig", "cluster", "user", "server", "token", "as", "as-group", "insecure-skip-tls-verify"}

// newSet knows the flags that make no difference, since objects are applied on the server, over any conflict, and are waited for.
func newSet(found *Flags) *pflag.FlagSet {
	set := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, name := range []string{
		"server-side", "force-conflicts", "wait", "record", "openapi-patch", "now", "ignore-not-found", "match-server-version",
		"disable-compression",
	} {
		set.Bool(name, false, "")
	}
	for _, name := range []string{"field-manager", "timeout", "request-timeout", "grace-period", "cache-dir", "vmodule"} {
		set.String(name, "", "")
	}
	set.BoolP("recursive", "R", false, "")
	set.StringP("v", "v", "", "")
	set.StringP("output", "o", "", "")

	set.StringVarP(&found.Namespace, "namespace", "n", "", "")
	set.StringVar(&found.Context, "context", "", "")
	set.BoolVar(&found.Force, "force", false, "")
	set.BoolFunc("cascade", "", only("true", "background", "foreground"))
	return set
}

// only accepts the values of a flag that mean what happens anyway.
func only(values ...string) func(string) error {
	return func(value string) error {
		if !slices.Contains(values, value) {
			return fmt.Errorf("only %s is supported", strings.Join(values, " or "))
		}
		return nil
	}
}

// ForApply reads the flags that `kubectl apply` would get. With an error, it returns those before the wrong one.
func ForApply(words []string) (Flags, error) {
	var found Flags
	set := newSet(&found)
	set.BoolFunc("overwrite", "", only("true"))
	set.BoolFunc("prune", "", only("false"))
	set.BoolFunc("dry-run", "", only("none", "false"))
	set.FuncP("selector", "l", "", func(text string) (err error) {
		found.Selector, err = labels.Parse(text)
		return err
	})
	set.BoolFunc("validate", "", func(level string) error {
		isStrict, err := strconv.ParseBool(level)
		if err != nil && !slices.Contains([]string{"strict", "warn", "ignore"}, level) {
			return errors.New("it is strict, warn or ignore")
		}
		found.DropsUnknownFields = !isStrict && level != "strict"
		return nil
	})
	err := parse(set, words)
	return found, err
}

// CheckDelete checks the flags that `kubectl delete` would get. None is followed: what was created is removed, wherever that is.
func CheckDelete(words []string) error { return parse(newSet(&Flags{}), words) }

func parse(set *pflag.FlagSet, words []string) error {
	err := set.Parse(words)
	if unknown, isUnknown := errors.AsType[*pflag.NotExistError](err); isUnknown {
		name := unknown.GetSpecifiedName()
		if slices.Contains(connectionFlags, name) {
			return fmt.Errorf("kubectl's --%s is not supported here; give it to verify itself", name)
		}
		return fmt.Errorf("kubectl's %s%s is not supported", strings.Repeat("-", min(len(name), 2)), name)
	}
	if err != nil {
		return fmt.Errorf("kubectl's flags cannot be followed: %w", err)
	}
	if set.NArg() > 0 {
		return fmt.Errorf("%q is no flag of kubectl's", set.Arg(0))
	}
	return nil
}
