package doctor

import (
	"fmt"
	"io"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/verify/verify/internal/cluster/rights"
)

// PrintRoles writes a Role for each namespace of the needs, and a ClusterRole if any of them has none.
func PrintRoles(out io.Writer, needs Needs) error {
	byNamespace := needs.grants()
	for _, namespace := range sortedKeys(byNamespace) {
		// A ClusterRole is written like a Role.
		role := rbacv1.Role{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "Role"},
			ObjectMeta: metav1.ObjectMeta{Name: "verify", Namespace: namespace},
			Rules:      rulesOf(byNamespace[namespace]),
		}
		if namespace == "" {
			role.Kind = "ClusterRole"
		}
		document, err := yaml.Marshal(role)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "---\n%s", document); err != nil {
			return err
		}
	}
	return nil
}

// rulesOf has one for each resource.
func rulesOf(grants []rights.Grant) (rules []rbacv1.PolicyRule) {
	for _, grant := range grants {
		at := slices.IndexFunc(rules, func(rule rbacv1.PolicyRule) bool {
			return rule.APIGroups[0] == grant.Group && rule.Resources[0] == grant.Resource
		})
		if at < 0 {
			at, rules = len(rules), append(rules, rbacv1.PolicyRule{APIGroups: []string{grant.Group}, Resources: []string{grant.Resource}})
		}
		rules[at].Verbs = append(rules[at].Verbs, grant.Verb)
	}
	return rules
}
