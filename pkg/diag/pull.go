package diag

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/verify/verify/pkg/result"
)

// Pull explains a container runtime's message about an image that it could not pull.
func Pull(image, containerName, message string) *result.Diagnosis {
	return apply(pullRules(), failedPull{image: image, container: fmt.Sprintf("container %q", containerName), message: message})
}

// NeverPulled explains an image that is absent and may not be pulled.
func NeverPulled(image, containerName string) *result.Diagnosis {
	return apply(pullRules(), failedPull{image: image, container: fmt.Sprintf("container %q", containerName), reason: "ErrImageNeverPull"})
}

// Pulling describes a pull that is under way.
func Pulling(image string) *result.Diagnosis {
	return &result.Diagnosis{Code: codePulling, State: result.Progressing, Cause: fmt.Sprintf("pulling image %q", image)}
}

type failedPull struct {
	image, container string
	// reason is the kubelet's, and message the runtime's.
	reason, message string
	node            string
	// policy is empty if the pull is not a pod's.
	policy corev1.PullPolicy
	// secrets says which pull secrets could not be read.
	secrets string
}

// pullFailure is false if the container waits for something else, or is being pulled afresh.
func (s starting) pullFailure() (failedPull, bool) {
	waiting := s.waiting()
	if !slices.Contains([]string{
		"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "ImageInspectError",
		"RegistryUnavailable", "SignatureValidationFailed",
	}, waiting.Reason) {
		return failedPull{}, false
	}
	own := s.events.about(s.container)
	failures := own.saying("Failed to pull image")
	if len(failures) > 0 && own.saying("Failed to pull image", "Pulling image").reason() == "Pulling" {
		return failedPull{}, false
	}
	message := waiting.Message
	// Older kubelets drop the cause once they back off.
	if _, cause, hasCause := strings.Cut(message, "ErrImagePull: "); hasCause {
		message = cause
	} else if waiting.Reason == "ImagePullBackOff" {
		message = cmp.Or(failures.message(), message)
	}
	return failedPull{
		image: s.spec.Image, container: s.String(), reason: waiting.Reason, message: message, policy: s.spec.ImagePullPolicy,
		node: s.pod.Spec.NodeName, secrets: s.events.with("FailedToRetrieveImagePullSecret").message(),
	}, true
}

// references matches quoted names and URLs, whose words must not be taken for the registry's.
var references = regexp.MustCompile(`"[^" ]*"|\S+/\S+`)

var (
	// bareDenial matches a registry's error code that stands alone, which "permission denied" does not.
	bareDenial = regexp.MustCompile(`(^|: )(denied|unauthorized|forbidden)\b`)
	// nextTry begins each later entry of the kubelet's list of errors, which has one for each credential that it tried.
	nextTry = regexp.MustCompile(`, (rpc error: |failed to pull and unpack |Error response from daemon: |initializing source )`)
	// localTag ends the name of an image that was built and not pushed: its tag is its id.
	localTag = regexp.MustCompile(`^[^@]+:[0-9a-f]{64}$`)
	// officialName matches the repositories to which only Docker itself can push.
	officialName = regexp.MustCompile(`^((docker\.io/)?library/)?[^/]+$`)
)

func (p failedPull) words() string {
	return strings.ToLower(references.ReplaceAllString(p.message, ""))
}

func (p failedPull) says(signs ...string) bool { return containsAny(p.words(), signs...) }

func (p failedPull) saysDenied() bool {
	return bareDenial.MatchString(p.words()) || p.says("access denied", "authorization failed", "no basic auth credentials",
		"401 unauthorized", "401 (unauthorized)", "403 forbidden", "403 (forbidden)", "resource is denied", "unauthorized:", "denied:",
		"authentication required")
}

// saysMissing believes a try that was let in and found nothing, whatever the other tries were told.
func (p failedPull) saysMissing() bool {
	return slices.ContainsFunc(nextTry.Split(p.message, -1), func(message string) bool {
		try := failedPull{message: message}
		return try.says("not found", "manifest unknown", "name unknown") && !try.saysDenied()
	})
}

// saysStoreLostIt reports whether the "not found" is about the node's own store of images.
func (p failedPull) saysStoreLostIt() bool {
	return p.says("not found") && p.says(" snapshot ", " lease ", " content digest ")
}

// isOnlyLocal reports whether a pod pulls an image that no registry can give it. A tag may also be a hash
// for other reasons, so the registry must have said no, unless the name rules out that the image was pushed.
func (p failedPull) isOnlyLocal() bool {
	isRefused := p.saysDenied() || p.saysMissing() && !p.saysStoreLostIt()
	return p.policy != "" && localTag.MatchString(p.image) && (isRefused || officialName.MatchString(p.image))
}

func (p failedPull) because(why string) *finding {
	return found("cannot pull image %q for %s: %s", p.image, p.container, why).citing(p.message, p.secrets)
}

// The order matters: containerd's platform error also ends in "not found", and
// it wraps network errors in "failed to authorize".
func pullRules() []rule[failedPull] {
	return []rule[failedPull]{
		{
			Rule{
				"image-name-invalid", result.Hopeless, "The image reference is malformed.",
				"Write it as [registry/]name[:tag][@digest], with the name in lower case.",
			},
			func(p failedPull) *finding {
				return p.because("invalid name").when(p.reason == "InvalidImageName" ||
					p.says("invalid reference format", "must be lowercase", "short name mode is enforcing"))
			},
		},
		{
			Rule{
				"image-never-pull", result.Hopeless, "The image is not on the node, and `imagePullPolicy` is `Never`.",
				"Load the image onto the node, or change `imagePullPolicy`.",
			},
			func(p failedPull) *finding {
				return p.because("it is not on the node, and imagePullPolicy is Never").when(p.reason == "ErrImageNeverPull")
			},
		},
		{
			Rule{
				"image-local-pull-always", result.Hopeless, "An image that was built and not pushed has `imagePullPolicy: Always`.",
				"Set `imagePullPolicy: IfNotPresent`, or push the image with --push and --default-repo.",
			},
			func(p failedPull) *finding {
				isForced := p.policy == corev1.PullAlways
				return p.because("it was not pushed, and imagePullPolicy is Always").when(isForced && p.isOnlyLocal())
			},
		},
		{
			Rule{
				"image-not-loaded", result.Hopeless, "An image whose tag is its id is not on the node, as after a load that was lost.",
				"Run again to load it again, and check that `docker` uses the cluster's engine. Or push it to a registry that the " +
					"nodes can read, with --push and --default-repo.",
			},
			func(p failedPull) *finding {
				return p.because("it is not loaded on the node, and no registry gives it").blaming(p.node).when(p.isOnlyLocal())
			},
		},
		{
			Rule{
				"image-signature", result.Hopeless, "The runtime rejects the image's signature.",
				"Sign the image as the node's policy demands.",
			},
			func(p failedPull) *finding {
				return p.because("its signature is rejected").when(p.reason == "SignatureValidationFailed")
			},
		},
		{
			Rule{
				"image-wrong-platform", result.Hopeless, "The image has no variant for the machine's OS and architecture.",
				"Build the image for this platform, or choose a fitting node with `pod.nodeSelector`.",
			},
			func(p failedPull) *finding {
				return p.because("wrong platform").when(p.says("no match for platform", "no image found in manifest list",
					"no image found in image index", "no matching manifest for"))
			},
		},
		{
			Rule{
				"image-tls", result.Hopeless, "The registry's certificate is not trusted, or it speaks plain HTTP.",
				"Give the container runtime the registry's CA certificate, or mark the registry as insecure there.",
			},
			func(p failedPull) *finding {
				return p.because("TLS with the registry failed").
					when(p.says("x509:", "http response to https client", "tls: failed to verify"))
			},
		},
		{
			Rule{
				"image-throttled", result.MayHeal, "The registry or the kubelet limits the rate of pulls.",
				"Pull with credentials or through a mirror, or raise --patience.",
			},
			func(p failedPull) *finding {
				return p.because("throttled").when(p.says("too many requests", "toomanyrequests", "pull qps exceeded", "rate limit"))
			},
		},
		{
			Rule{
				"image-registry-unreachable", result.MayHeal, "The registry cannot be reached, or answers 5xx.",
				"Check the registry's host name for a typo, and that it is up and reachable from where the test runs.",
			},
			func(p failedPull) *finding {
				return p.because("the registry is unreachable").when(p.reason == "RegistryUnavailable" || p.says(
					"no such host", "server misbehaving", " timeout", "connection refused", "connection reset",
					"network is unreachable", "no route to host", "dial tcp", "deadline exceeded", "unexpected eof", ": eof",
					"internal server error", "bad gateway", "service unavailable"))
			},
		},
		{
			Rule{
				"image-store-incomplete", result.MayHeal, "The runtime lost a layer that it had, as when it collects garbage during a pull.",
				"Wait for the next try. If it lasts, remove the image from the node, or replace the node.",
			},
			func(p failedPull) *finding {
				return p.because("the runtime has lost one of its layers").blaming(p.node).when(p.saysStoreLostIt())
			},
		},
		{
			Rule{
				"image-denied", result.Hopeless, "The registry denies access. Many say so too when the repository does not exist.",
				"Check the repository's name, and supply credentials: `pod.imagePullSecrets` on a cluster, `docker login` for Docker.",
			},
			func(p failedPull) *finding {
				return p.because("access denied").when(p.saysDenied() && !p.saysMissing())
			},
		},
		{
			Rule{
				"image-not-found", result.Hopeless, "The registry has no such tag or repository.",
				"Correct the image's name and tag, or push it first.",
			},
			func(p failedPull) *finding {
				return p.because("no such tag or repository").when(p.saysMissing())
			},
		},
		{
			Rule{"node-disk-full", result.MayHeal, "The machine has no room for the image.", "Free disk space there."},
			func(p failedPull) *finding {
				return p.because("the disk is full").blaming(p.node).when(p.says("no space left on device"))
			},
		},
		{
			Rule{
				"image-pull-failed", result.MayHeal, "A pull failed for a reason that no other rule knows.",
				"",
			},
			func(p failedPull) *finding { return p.because(cmp.Or(p.reason, "the pull failed")) },
		},
	}
}
