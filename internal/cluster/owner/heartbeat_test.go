package owner

import "testing"

func TestTheHeartbeatGoesWhereItHasTheLeastEffect(t *testing.T) {
	var (
		small      = Key{Kind: "ConfigMap", Name: "small"}
		large      = Key{Kind: "ConfigMap", Name: "large"}
		service    = Key{Kind: "Service", Name: "web"}
		deployment = Key{Group: "apps", Kind: "Deployment", Name: "web"}
		job        = Key{Group: "batch", Kind: "Job", Name: "migrate"}
		pod        = Key{Kind: "Pod", Name: "probe"}
		custom     = Key{Group: "example.com", Kind: "Database", Name: "orders"}
	)
	for name, c := range map[string]struct {
		held []Key
		want Key
	}{
		"the first with no drawback":        {[]Key{service, deployment, small}, deployment},
		"a small object, not a large":       {[]Key{large, small}, small},
		"a Service, not a large object":     {[]Key{service, large}, service},
		"a large object, not one that ends": {[]Key{job, large, pod}, large},
		"the latest of those that end":      {[]Key{job, pod}, pod},
		"never a custom resource":           {[]Key{custom}, Key{}},
	} {
		t.Run(name, func(t *testing.T) {
			holdings := Holdings{isLarge: map[Key]bool{large: true}}
			for _, key := range c.held {
				holdings.subjects = append(holdings.subjects, Subject{Key: key})
			}
			if got := holdings.heartbeatCarriers()[""].Key; got != c.want {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
