package helm

import (
	"context"
	"fmt"
	"strings"

	"github.com/verify/verify/internal/source/textfile"
	"github.com/verify/verify/internal/source/yamldoc"
	"github.com/verify/verify/internal/sys/tool"
)

// secretsScheme has the helm-secrets plugin decrypt a file of values, also without useHelmSecrets.
const secretsScheme = "secrets://"

// shortestSecret spares values such as 1 or "on". sops encrypts them too, and masking them would garble every line.
const shortestSecret = 4

// hideDecrypted has the release's encrypted values masked before Helm or the application can print one.
func hideDecrypted(ctx context.Context, r Release) error {
	for _, path := range r.secretFiles {
		encrypted, _ := textfile.ReadBytes(path) // only the plugin can read a URL, and it reports a missing file
		decrypted, err := tool.Runner{}.Output(ctx, "helm", "secrets", "decrypt", path)
		// The plugin also fails on a file that is not encrypted, and a release may have both kinds.
		if err != nil && strings.Contains(string(encrypted), "ENC[") {
			return fmt.Errorf("release %s: cannot decrypt %s, which needs version 4 of the helm-secrets plugin: %w", r.Name, path, err)
		}
		if err == nil {
			r.hideSecrets(secretsOf(string(encrypted), decrypted)...)
		}
	}
	return nil
}

// secretsOf lists the values that decrypting has brought to light. A file that is no YAML map is one secret.
func secretsOf(encrypted, decrypted string) []string {
	values := []string{decrypted}
	documents, err := yamldoc.Parse(&textfile.File{Text: decrypted})
	if err == nil && len(documents) > 0 && documents[0].Is(yamldoc.Map) {
		values = scalarsOf(documents...)
	}
	plain, _ := yamldoc.Parse(&textfile.File{Text: encrypted}) // then nothing is known to be plain
	isPlain := map[string]bool{strings.TrimSpace(encrypted): true}
	for _, value := range scalarsOf(plain...) {
		isPlain[value] = true
	}
	var secrets []string
	for _, value := range values {
		if len(value) >= shortestSecret && !isPlain[value] {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// scalarsOf lists the strings and numbers under the nodes.
func scalarsOf(nodes ...*yamldoc.Node) []string {
	var texts []string
	for _, node := range nodes {
		if node.Is(yamldoc.String) || node.Is(yamldoc.Number) {
			texts = append(texts, node.Text)
		}
		texts = append(texts, scalarsOf(node.Elements()...)...)
		for _, field := range node.Entries() {
			texts = append(texts, scalarsOf(field.Value)...)
		}
	}
	return texts
}
