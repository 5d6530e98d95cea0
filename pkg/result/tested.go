package result

import (
	"fmt"
	"slices"
	"strings"
)

// Tested says what the tests ran against.
type Tested struct {
	// Workloads are as they were when the tests began.
	Workloads []Workload `json:"workloads"`
	// Warnings tell of crashes and changes, which a test may have meant.
	Warnings []string `json:"warnings,omitempty"`
	// Unchecked says what could not be checked, and why.
	Unchecked []string `json:"unchecked,omitempty"`
}

// Workload is an object of the application that runs pods.
type Workload struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	// Pods leaves out those that had ended.
	Pods int `json:"pods"`
	// Restarts counts how often its containers crashed or restarted during the tests.
	Restarts int     `json:"restarts"`
	Images   []Image `json:"images"`
}

// Image is what a container ran.
type Image struct {
	Container string `json:"container"`
	// Reference is the image in the pod's spec.
	Reference string `json:"reference"`
	// ID is the runtime's own account of the image, which holds its digest. It is empty if the container had not started.
	ID string `json:"id,omitempty"`
	// Synced is a digest of the files that the dev loop has put in place of the image's. It is empty if there are none.
	Synced string `json:"synced,omitempty"`
}

// Tested is nil if the run had no application, or did not get as far as its tests.
func (r Run) Tested() *Tested {
	for _, task := range r.Tasks {
		if task.Tested != nil {
			return task.Tested
		}
	}
	return nil
}

// String reads like "deployment/shop".
func (w Workload) String() string { return strings.ToLower(w.Kind) + "/" + w.Name }

// Counts reads like "2 pods, 1 restart".
func (w Workload) Counts() string {
	text := counted(w.Pods, "pod")
	if w.Pods == 0 {
		text = "no running pod"
	}
	if w.Restarts > 0 {
		text += ", " + counted(w.Restarts, "restart")
	}
	return text
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// ShortImages lists each image once, as String gives it.
func (w Workload) ShortImages() []string {
	var images []string
	for _, image := range w.Images {
		if !slices.Contains(images, image.String()) {
			images = append(images, image.String())
		}
	}
	return images
}

// String is the image's name and the start of the digest that the runtime gave.
func (i Image) String() string {
	const shownDigits = 12
	named, _, _ := strings.Cut(i.Reference, "@")
	_, digits, hasDigest := strings.Cut(i.ID, "sha256:")
	text := i.Reference
	if hasDigest {
		text = named + "@sha256:" + digits[:min(len(digits), shownDigits)]
	}
	if i.Synced != "" {
		text += " with synced files"
	}
	return text
}
