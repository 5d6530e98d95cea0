package config

import (
	"encoding/json"
	"reflect"
)

// HTTPCheck is a request, and what its reply has to be. Its strings may hold templates.
type HTTPCheck struct {
	Service   string            `json:"service" doc:"The Service to call, through a port-forward to one of its ready pods."`
	Port      string            `json:"port" doc:"The Service's port, by number or name. The default is its only one."`
	Namespace string            `json:"namespace" doc:"The Service's namespace. The default is the run's."`
	URL       string            `json:"url" doc:"An address to call from this machine, in place of a Service."`
	Path      string            `json:"path" doc:"The path and the query. With url, it is added to that."`
	Method    string            `json:"method" doc:"The request's method. The default is GET, or POST with a body."`
	Headers   map[string]string `json:"headers" doc:"The request's headers."`
	Body      *json.RawMessage  `json:"body" doc:"Text, which is sent as it is, or any other value, which is sent as JSON."`
	TLS       *TLS              `json:"tls" doc:"true to call a Service with HTTPS, or how to check the server's certificate."`
	Expect    Expectation       `json:"expect" doc:"What the reply has to be."`
}

// TLS says how to check a server's certificate.
type TLS struct {
	CAFile     string `json:"caFile" doc:"A PEM file of the authorities to trust, relative to the config. The default is this machine's."`
	ServerName string `json:"serverName" doc:"The name that the certificate must have. For a Service, the default is NAME.NAMESPACE.svc."`
	Insecure   bool   `json:"insecure" doc:"Accept any certificate."`
	// IsOff says that false was written.
	IsOff bool `json:"-"`
}

type plainTLS TLS

// YAMLForms lets true stand for the defaults.
func (TLS) YAMLForms() []reflect.Type {
	return []reflect.Type{reflect.TypeFor[plainTLS](), reflect.TypeFor[bool]()}
}

// UnmarshalJSON reads either form.
func (t *TLS) UnmarshalJSON(data []byte) error {
	var isOn bool
	if json.Unmarshal(data, &isOn) == nil {
		t.IsOff = !isOn
		return nil
	}
	return json.Unmarshal(data, (*plainTLS)(t))
}

// Expectation is what a reply has to be. All that is written must hold.
type Expectation struct {
	Status  *string           `json:"status" doc:"A code such as 404, a class such as 4xx, or several with commas between them. The default is 2xx."`
	Headers map[string]string `json:"headers" doc:"For each header, a regular expression that one of its values matches."`
	Body    *string           `json:"body" doc:"A regular expression that a part of the body matches."`
	JSON    *json.RawMessage  `json:"json" doc:"A subset of the body, which is JSON."`
	CEL     *string           `json:"cel" doc:"A CEL expression over status, headers, body and json."`
}

// Assertion is something that has to be true of objects in the cluster. Its strings may hold templates.
type Assertion struct {
	Target
	File     string           `json:"file" doc:"A file, folder or glob of partial objects, in place of resource and match. Its text is a template."`
	Literal  bool             `json:"literal" doc:"Take the file's text as it is."`
	Match    *json.RawMessage `json:"match" doc:"A subset of each object."`
	CEL      *string          `json:"cel" doc:"A CEL expression over object."`
	Absent   bool             `json:"absent" doc:"There must be no such object."`
	Count    *int             `json:"count" doc:"There must be exactly this many such objects. By default every object that is picked must be one."`
	Any      bool             `json:"any" doc:"One such object is enough."`
	HoldsFor Duration         `json:"holdsFor" doc:"How long it must stay true, once all of the test's assertions are."`
}

// Refusal is objects that the cluster must not accept. Its strings may hold templates.
type Refusal struct {
	File      string           `json:"file" doc:"A file, folder or glob, relative to the config. Its text is a template."`
	Inline    *json.RawMessage `json:"inline" doc:"An object, a list of objects, or their text."`
	Literal   bool             `json:"literal" doc:"Take the file's text as it is."`
	Namespace string           `json:"namespace" doc:"The namespace of objects that name none. The default is the run's."`
	Message   string           `json:"message" doc:"A regular expression that each refusal matches."`
}

// GoTest is packages whose tests are compiled on this machine, and run in a container. Its strings may hold templates.
type GoTest struct {
	Packages  []string `json:"packages" doc:"Patterns, as for go test. The default is ./..., which is all of them."`
	Dir       string   `json:"dir" doc:"Where go runs, relative to the config. The default is the config's folder."`
	Tags      []string `json:"tags" doc:"Build tags."`
	Flags     []string `json:"flags" doc:"Flags as for go test, such as -short or -run, and those that the tests define."`
	FromImage string   `json:"fromImage" doc:"The image that the tests run in, or scratch. The default is distroless's static:nonroot."`
}
