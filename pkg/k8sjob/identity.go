package k8sjob

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// The marks on every Job. The labels are on its pods too.
const (
	// ManagedByLabel has the value ManagedBy.
	ManagedByLabel = "app.kubernetes.io/managed-by"
	ManagedBy      = "verify"
	// RunIDLabel holds Spec.RunID.
	RunIDLabel = "verify/run-id"
	// TestAnnotation holds Spec.Name.
	TestAnnotation = "verify/test"
	// KeepAnnotation holds Spec.Keep on a Job that may be kept.
	KeepAnnotation = "verify/keep"
)

const (
	// maxJobName leaves room in 63 characters for the index and suffix of a pod's name.
	maxJobName = 50
	// linger is how long a Job outlives its end or its timeout if nobody deletes it:
	// enough to read the logs after an outage.
	linger = 10 * time.Minute
	// lingerKept is the same for a Job that may be kept.
	lingerKept = 24 * time.Hour
	// deadlineMargin lets the Runner's timeout come before the Job's deadline, which deletes the logs.
	deadlineMargin = time.Minute
)

// NewID returns a random text that is fit for Spec.RunID and Spec.Suffix.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

var (
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
	accent    = regexp.MustCompile(`\pM`)
)

// slug makes a DNS label of any text.
func slug(text string, limit int) string {
	text = accent.ReplaceAllString(norm.NFD.String(strings.ToLower(text)), "")
	text = strings.Trim(notInName.ReplaceAllString(text, "-"), "-")
	return cmp.Or(strings.TrimRight(text[:min(len(text), limit)], "-"), "test")
}

func (c *composer) identify() error {
	if c.RunID == "" || len(validation.IsValidLabelValue(c.RunID)) > 0 {
		return fmt.Errorf("run id %q is not a valid label value", c.RunID)
	}
	if len(validation.IsDNS1123Label(c.Suffix)) > 0 || len(c.Suffix) > maxJobName/2 {
		return fmt.Errorf("suffix %q is not a short DNS label", c.Suffix)
	}
	job := c.job
	job.ObjectMeta = metav1.ObjectMeta{
		Name: slug(c.Name, maxJobName-len(c.Suffix)-1) + "-" + c.Suffix, Namespace: job.Namespace,
		Labels: job.Labels, Annotations: job.Annotations, OwnerReferences: job.OwnerReferences, Finalizers: job.Finalizers,
	}
	job.Status = batchv1.JobStatus{}
	// A selector of the author's could make the Job adopt pods that are not ours.
	job.Spec.Selector, job.Spec.ManualSelector = nil, nil
	for _, meta := range []*metav1.ObjectMeta{&job.ObjectMeta, &job.Spec.Template.ObjectMeta} {
		for _, generated := range []string{batchv1.ControllerUidLabel, batchv1.JobNameLabel, "controller-uid", "job-name"} {
			delete(meta.Labels, generated)
		}
		metav1.SetMetaDataLabel(meta, ManagedByLabel, ManagedBy)
		metav1.SetMetaDataLabel(meta, RunIDLabel, c.RunID)
		metav1.SetMetaDataLabel(meta, "skaffold.dev/run-id", c.RunID)
	}
	for key := range job.Annotations {
		if key == corev1.LastAppliedConfigAnnotation || strings.HasPrefix(key, "verify/") {
			delete(job.Annotations, key)
		}
	}
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, TestAnnotation, c.Name)
	c.setExpiry()
	return nil
}

// setExpiry makes the Job go away by itself if the run is killed.
func (c *composer) setExpiry() {
	ttl, margin := linger, deadlineMargin
	if c.Keep == KeepFailed || c.Keep == KeepAlways {
		ttl, margin = lingerKept, lingerKept
		metav1.SetMetaDataAnnotation(&c.job.ObjectMeta, KeepAnnotation, string(c.Keep))
	}
	spec := &c.job.Spec
	if seconds := int32(ttl.Seconds()); spec.TTLSecondsAfterFinished == nil || *spec.TTLSecondsAfterFinished < seconds {
		spec.TTLSecondsAfterFinished = &seconds
	}
	if timeout := cmp.Or(c.Timeout, c.RunTimeout); timeout > 0 && spec.ActiveDeadlineSeconds == nil {
		spec.ActiveDeadlineSeconds = new(int64(math.Ceil(timeout.Seconds() + margin.Seconds())))
	}
}
