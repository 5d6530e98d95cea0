package manifest

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/openapi"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
)

// Mover puts what names one namespace into a run's ephemeral one instead. The first namespace that it meets is
// the one that moves, and it refuses a second. A nil Mover moves nothing. It is safe for concurrent use.
type Mover struct {
	to string

	mu sync.Mutex
	// from is the namespace that moves, and namedBy what named it first.
	from, namedBy string
	overridden    []string
}

// NewMover moves into that namespace.
func NewMover(to string) *Mover { return &Mover{to: to} }

// From is the namespace that moves. It is empty while nothing has named one.
func (m *Mover) From() string {
	if m == nil {
		return ""
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.from
}

// Claim notes that something would change that namespace. what reads like "Deployment shop".
func (m *Mover) Claim(namespace, what string) error {
	// A name that is made from the ephemeral one is the run's own too.
	if m == nil || namespace == "" || strings.Contains(namespace, m.to) {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.from == "" {
		m.from, m.namedBy = namespace, what
	}
	if namespace != m.from {
		return fmt.Errorf("--ephemeral-namespace can replace only one namespace, but %s names %s, and %s names %s; "+
			"put them into one, or run without that flag", m.namedBy, m.from, what, namespace)
	}
	return nil
}

// Override notes a namespace of the config, such as a release's, whose place the ephemeral one takes in any case.
func (m *Mover) Override(namespace string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.overridden = append(m.overridden, namespace)
}

// Follow gives the namespace in which to look for what was meant for that one.
func (m *Mover) Follow(namespace string) string {
	if m == nil || namespace == "" {
		return namespace
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if namespace == m.from || slices.Contains(m.overridden, namespace) {
		return m.to
	}
	return namespace
}

// Move claims the objects' namespaces, and then changes the objects in place.
func (m *Mover) Move(objects []Object) error {
	if m == nil {
		return nil
	}
	for _, object := range objects {
		if err := m.Claim(namespaceChangedBy(object), object.GetKind()+" "+object.GetName()); err != nil {
			return err
		}
	}
	from := m.From()
	if from == "" {
		return nil
	}
	renaming := newRenaming(from, m.to)
	for _, object := range objects {
		renaming.object(object)
	}
	return nil
}

// WouldChange reports whether the object names the namespace that moves.
func (m *Mover) WouldChange(object Object) bool {
	from := m.From()
	if from == "" {
		return false
	}
	renaming := newRenaming(from, m.to)
	renaming.object(object.DeepCopy())
	return renaming.hasChanged
}

// IsAddressedIn reports whether a text has the DNS name of a Service in the namespace that moves.
func (m *Mover) IsAddressedIn(text string) bool {
	from := m.From()
	return from != "" && serviceDomain(from).MatchString(text)
}

// InNamespace gives copies of the objects, in which those that name no namespace have that one.
func InNamespace(objects []Object, namespace string) []Object {
	copies := make([]Object, len(objects))
	for i, object := range objects {
		copies[i] = object.DeepCopy()
		copies[i].SetNamespace(cmp.Or(object.GetNamespace(), namespace))
	}
	return copies
}

// IsNamespace reports whether the object is a Namespace.
func IsNamespace(object Object) bool {
	return object.GetKind() == "Namespace" && object.GetAPIVersion() == "v1"
}

// IsClusterWide knows the built-in kinds. It is false for a custom one.
func IsClusterWide(object Object) bool {
	return openapi.IsCertainlyClusterScoped(kyaml.TypeMeta{APIVersion: object.GetAPIVersion(), Kind: object.GetKind()})
}

func namespaceChangedBy(object Object) string {
	switch {
	case IsNamespace(object):
		return object.GetName()
	case IsClusterWide(object):
		return "" // the server ignores its namespace
	}
	return object.GetNamespace()
}

func serviceDomain(namespace string) *regexp.Regexp {
	return regexp.MustCompile(`\.` + regexp.QuoteMeta(namespace) + `\.svc\b`)
}

// renaming replaces a namespace wherever it is certain that a text means it.
type renaming struct {
	from, to   string
	domain     *regexp.Regexp
	hasChanged bool
}

func newRenaming(from, to string) *renaming {
	return &renaming{from: from, to: to, domain: serviceDomain(from)}
}

func (r *renaming) object(object Object) {
	if IsNamespace(object) && object.GetName() == r.from {
		object.SetName(r.to)
		r.hasChanged = true
	}
	for key, field := range object.Object {
		data, isMap := field.(map[string]any)
		if isMap && IsConfig(object) && key != "metadata" {
			r.data(data, key == "binaryData" || key == "data" && object.GetKind() == "Secret")
		} else {
			object.Object[key] = r.field(key, field)
		}
	}
}

// data changes only addresses, since the keys of a ConfigMap or Secret mean whatever the application likes.
func (r *renaming) data(entries map[string]any, isEncoded bool) {
	for key, value := range entries {
		text, isText := value.(string)
		if isText && !isEncoded {
			entries[key] = r.addresses(text)
			continue
		}
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err == nil && r.domain.Match(decoded) {
			entries[key] = base64.StdEncoding.EncodeToString([]byte(r.addresses(string(decoded))))
		}
	}
}

func (r *renaming) field(key string, value any) any {
	switch value := value.(type) {
	case map[string]any:
		// This is how a namespaceSelector's expression names namespaces.
		if value["key"] == nameLabel && value["values"] != nil {
			value["values"] = r.field(nameLabel, value["values"])
		}
		for inner, field := range value {
			value[inner] = r.field(inner, field)
		}
	case []any:
		for i, item := range value {
			value[i] = r.field(key, item)
		}
	case string:
		renamed := r.text(key, value)
		r.hasChanged = r.hasChanged || renamed != value
		return renamed
	}
	return value
}

// nameLabel is the label in which each namespace has its name.
const nameLabel = "kubernetes.io/metadata.name"

func (r *renaming) text(key, text string) string {
	const account, accounts = "system:serviceaccount:", "system:serviceaccounts:"
	holdsNamespace := key == "namespace" || key == "namespaces" || key == nameLabel || strings.HasSuffix(key, "Namespace")
	switch {
	case holdsNamespace && text == r.from:
		return r.to
	case text == accounts+r.from:
		return accounts + r.to
	case strings.HasPrefix(text, account+r.from+":"):
		return account + r.to + strings.TrimPrefix(text, account+r.from)
	case strings.HasPrefix(key, "cert-manager.io/inject-ca-from") && strings.HasPrefix(text, r.from+"/"):
		return r.to + strings.TrimPrefix(text, r.from)
	}
	return r.addresses(text)
}

func (r *renaming) addresses(text string) string {
	renamed := r.domain.ReplaceAllLiteralString(text, "."+r.to+".svc")
	r.hasChanged = r.hasChanged || renamed != text
	return renamed
}
