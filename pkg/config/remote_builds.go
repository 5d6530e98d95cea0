package config

import corev1 "k8s.io/api/core/v1"

// Skaffold runs the builds of this file in a cluster or in Google Cloud Build. Here they run on this machine.

// KanikoBuild is a build from a Dockerfile that is written for kaniko.
type KanikoBuild struct {
	Dockerfile     string               `json:"dockerfile" doc:"Its path from the context. The default is Dockerfile."`
	ContextSubPath string               `json:"contextSubPath" doc:"A folder of the context to use in its place."`
	Target         string               `json:"target" doc:"The stage to build."`
	BuildArgs      map[string]*string   `json:"buildArgs" doc:"Build arguments, as templates. One without a value comes from env."`
	Env            []corev1.EnvVar      `json:"env" doc:"Variables for buildArgs, as templates."`
	Label          map[string]*string   `json:"label" doc:"The image's labels, as templates. With any, the build is never skipped."`
	Reproducible   bool                 `json:"reproducible" doc:"Take all times out of the image."`
	VolumeMounts   []corev1.VolumeMount `json:"volumeMounts" doc:"One under /kaniko is for kaniko itself. Any other is refused, since RUN could read it."`

	SingleSnapshot bool     `json:"singleSnapshot" use:"refused" doc:"Docker makes a layer for each step."`
	IgnorePaths    []string `json:"ignorePaths" use:"refused" doc:"Docker cannot leave paths out of a layer."`
	Flags          []string `json:"flags" use:"refused" doc:"Flags of kaniko, in the oldest configs. skaffold fix turns them into keys."`

	Destination                  []string `json:"destination" use:"ignored" doc:"More names to push the image under. They give a warning."`
	Cache                        Opaque   `json:"cache" use:"ignored" doc:"Docker has its own cache."`
	Image                        Opaque   `json:"image" use:"ignored" doc:"For kaniko's pod."`
	InitImage                    Opaque   `json:"initImage" use:"ignored" doc:"For kaniko's pod."`
	ImagePullSecret              Opaque   `json:"imagePullSecret" use:"ignored" doc:"For kaniko's pod."`
	Force                        Opaque   `json:"force" use:"ignored" doc:"For kaniko's pod."`
	Cleanup                      Opaque   `json:"cleanup" use:"ignored" doc:"For kaniko's pod."`
	CopyMaxRetries               Opaque   `json:"copyMaxRetries" use:"ignored" doc:"For kaniko's pod."`
	CopyTimeout                  Opaque   `json:"copyTimeout" use:"ignored" doc:"For kaniko's pod."`
	BuildContextCompressionLevel Opaque   `json:"buildContextCompressionLevel" use:"ignored" doc:"For kaniko's pod."`
	DigestFile                   Opaque   `json:"digestFile" use:"ignored" doc:"A file in kaniko's pod."`
	ImageNameWithDigestFile      Opaque   `json:"imageNameWithDigestFile" use:"ignored" doc:"A file in kaniko's pod."`
	OCILayoutPath                Opaque   `json:"ociLayoutPath" use:"ignored" doc:"A file in kaniko's pod."`
	TarPath                      Opaque   `json:"tarPath" use:"ignored" doc:"A file in kaniko's pod."`
	SnapshotMode                 Opaque   `json:"snapshotMode" use:"ignored" doc:"How kaniko itself works."`
	UseNewRun                    Opaque   `json:"useNewRun" use:"ignored" doc:"How kaniko itself works."`
	SkipUnusedStages             Opaque   `json:"skipUnusedStages" use:"ignored" doc:"How kaniko itself works."`
	WhitelistVarRun              Opaque   `json:"whitelistVarRun" use:"ignored" doc:"How kaniko itself works."`
	ImageFSExtractRetry          Opaque   `json:"imageFSExtractRetry" use:"ignored" doc:"How kaniko itself works."`
	Insecure                     Opaque   `json:"insecure" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	InsecurePull                 Opaque   `json:"insecurePull" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	InsecureRegistry             Opaque   `json:"insecureRegistry" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	SkipTLS                      Opaque   `json:"skipTLS" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	SkipTLSVerifyPull            Opaque   `json:"skipTLSVerifyPull" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	SkipTLSVerifyRegistry        Opaque   `json:"skipTLSVerifyRegistry" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	RegistryCertificate          Opaque   `json:"registryCertificate" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	RegistryMirror               Opaque   `json:"registryMirror" use:"ignored" doc:"Docker's own settings say how registries are reached."`
	NoPush                       Opaque   `json:"noPush" use:"ignored" doc:"The image is pushed like any other."`
	PushRetry                    Opaque   `json:"pushRetry" use:"ignored" doc:"The image is pushed like any other."`
	LogFormat                    Opaque   `json:"logFormat" use:"ignored" doc:"For kaniko's log."`
	LogTimestamp                 Opaque   `json:"logTimestamp" use:"ignored" doc:"For kaniko's log."`
	Verbosity                    Opaque   `json:"verbosity" use:"ignored" doc:"For kaniko's log."`
}

// ClusterBuild has Skaffold build in the cluster.
type ClusterBuild struct {
	Concurrency    int                  `json:"concurrency" doc:"How many of this config's images are built at once. The default is all."`
	Namespace      string               `json:"namespace" doc:"A custom build's $NAMESPACE. The default is the run's."`
	PullSecretName string               `json:"pullSecretName" doc:"A custom build's $PULL_SECRET_NAME."`
	Timeout        string               `json:"timeout" doc:"A custom build's $TIMEOUT. The default is 20m."`
	DockerConfig   *ClusterDockerConfig `json:"dockerConfig" doc:"Docker's credentials in the cluster."`

	HTTPProxy                Opaque `json:"HTTP_PROXY" use:"ignored" doc:"For kaniko's pod."`
	HTTPSProxy               Opaque `json:"HTTPS_PROXY" use:"ignored" doc:"For kaniko's pod."`
	PullSecret               Opaque `json:"pullSecret" use:"ignored" doc:"For kaniko's pod."`
	PullSecretPath           Opaque `json:"pullSecretPath" use:"ignored" doc:"For kaniko's pod."`
	PullSecretMountPath      Opaque `json:"pullSecretMountPath" use:"ignored" doc:"For kaniko's pod."`
	RandomPullSecret         Opaque `json:"randomPullSecret" use:"ignored" doc:"For kaniko's pod."`
	RandomDockerConfigSecret Opaque `json:"randomDockerConfigSecret" use:"ignored" doc:"For kaniko's pod."`
	ServiceAccount           Opaque `json:"serviceAccount" use:"ignored" doc:"For kaniko's pod."`
	RunAsUser                Opaque `json:"runAsUser" use:"ignored" doc:"For kaniko's pod."`
	Resources                Opaque `json:"resources" use:"ignored" doc:"For kaniko's pod."`
	Tolerations              Opaque `json:"tolerations" use:"ignored" doc:"For kaniko's pod."`
	NodeSelector             Opaque `json:"nodeSelector" use:"ignored" doc:"For kaniko's pod."`
	Annotations              Opaque `json:"annotations" use:"ignored" doc:"For kaniko's pod."`
	Labels                   Opaque `json:"labels" use:"ignored" doc:"For kaniko's pod."`
	Volumes                  Opaque `json:"volumes" use:"ignored" doc:"For kaniko's pod."`
}

// ClusterDockerConfig says where a build in the cluster finds Docker's credentials.
type ClusterDockerConfig struct {
	SecretName string `json:"secretName" doc:"A custom build's $DOCKER_CONFIG_SECRET_NAME. The default is docker-cfg."`
	Path       Opaque `json:"path" use:"ignored" doc:"No Secret is made of it."`
}

// CloudBuild has Skaffold build in Google Cloud Build.
type CloudBuild struct {
	Concurrency int `json:"concurrency" doc:"How many of this config's images are built at once. The default is all."`

	ProjectID                   Opaque `json:"projectId" use:"ignored" doc:"For Cloud Build's machines."`
	Region                      Opaque `json:"region" use:"ignored" doc:"For Cloud Build's machines."`
	WorkerPool                  Opaque `json:"workerPool" use:"ignored" doc:"For Cloud Build's machines."`
	ServiceAccount              Opaque `json:"serviceAccount" use:"ignored" doc:"For Cloud Build's machines."`
	Bucket                      Opaque `json:"bucket" use:"ignored" doc:"For Cloud Build's machines."`
	MachineType                 Opaque `json:"machineType" use:"ignored" doc:"For Cloud Build's machines."`
	DiskSizeGb                  Opaque `json:"diskSizeGb" use:"ignored" doc:"For Cloud Build's machines."`
	Timeout                     Opaque `json:"timeout" use:"ignored" doc:"For Cloud Build's machines."`
	Logging                     Opaque `json:"logging" use:"ignored" doc:"For Cloud Build's machines."`
	LogStreamingOption          Opaque `json:"logStreamingOption" use:"ignored" doc:"For Cloud Build's machines."`
	PlatformEmulatorInstallStep Opaque `json:"platformEmulatorInstallStep" use:"ignored" doc:"For Cloud Build's machines."`
	DockerImage                 Opaque `json:"dockerImage" use:"ignored" doc:"This machine's tools are used."`
	KanikoImage                 Opaque `json:"kanikoImage" use:"ignored" doc:"This machine's tools are used."`
	MavenImage                  Opaque `json:"mavenImage" use:"ignored" doc:"This machine's tools are used."`
	GradleImage                 Opaque `json:"gradleImage" use:"ignored" doc:"This machine's tools are used."`
	PackImage                   Opaque `json:"packImage" use:"ignored" doc:"This machine's tools are used."`
	KoImage                     Opaque `json:"koImage" use:"ignored" doc:"This machine's tools are used."`
}

// KanikoSettings is nil unless the artifact has that key.
func (a Artifact) KanikoSettings() *KanikoBuild { return settingsOf[KanikoBuild](a.Kaniko) }

// ClusterSettings is nil unless the config has that key.
func (b Build) ClusterSettings() *ClusterBuild { return settingsOf[ClusterBuild](b.Cluster) }

// GoogleCloudBuildSettings is nil unless the config has that key.
func (b Build) GoogleCloudBuildSettings() *CloudBuild {
	return settingsOf[CloudBuild](b.GoogleCloudBuild)
}
