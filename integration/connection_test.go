//go:build integration

package integration

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// deadServer is an address on this machine at which nothing listens.
const deadServer = "https://127.0.0.1:1"

const helmRole = plainRole + `  - {apiGroups: [""], resources: [secrets, configmaps], verbs: ["*"]}
`

// account makes a service account with the role, and leaves the binary the cluster's admin.
func (p *project) account(role string) (user, token string) {
	p.needsLocalNode()
	admin := p.kubeconfig
	p.grant(role)
	token = must(clientcmd.LoadFromFile(p.kubeconfig)).AuthInfos["test"].Token
	p.kubeconfig = admin
	return "system:serviceaccount:" + p.namespace + ":ci", token
}

// serverFlags reach the cluster with no kubeconfig at all.
func (p *project) serverFlags() []string {
	p.kubeconfig = filepath.Join(p.dir, "absent")
	p.write("ca.crt", string(p.admin.CAData))
	return []string{"--server", p.admin.Host, "--certificate-authority", "ca.crt", "--tls-server-name", p.admin.ServerName}
}

// misleadingContext gives the binary a context whose own cluster is dead, beside the cluster "real".
func (p *project) misleadingContext() {
	config := must(clientcmd.LoadFromFile(p.kubeconfig))
	config.Clusters["real"] = new(p.server())
	config.Clusters[config.Contexts[config.CurrentContext].Cluster] = &clientcmdapi.Cluster{Server: deadServer}
	p.kubeconfig = filepath.Join(p.TempDir(), "kubeconfig")
	p.check(clientcmd.WriteToFile(*config, p.kubeconfig))
}

func (p *project) wantInNoFile(secret string) {
	p.check(filepath.WalkDir(p.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(string(must(os.ReadFile(path))), secret) {
			p.Errorf("the secret is in %s", path)
		}
		return err
	}))
}

func TestConnectionAsAnotherUser(t *testing.T) {
	p := newProject(t)
	user, _ := p.account(plainRole)
	p.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: testers},
		roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: verify}, subjects: [{kind: Group, name: testers}]}`)
	p.script("echo fine")
	p.run(3, "--as", "nobody").diagnoses("error", "forbidden").says("nobody may not")
	p.run(0, "--as", "nobody", "--as-group", "others", "--as-group", "testers").prints("check", "fine")
	p.start("--as", user, "--keep=always").exits(0).says("kubectl --context \\S+ --as " + user + " -n \\S+ delete job")
}

func TestConnectionWithoutAKubeconfig(t *testing.T) {
	p := newProject(t)
	_, token := p.account(plainRole)
	flags := p.serverFlags()
	p.script("echo fine")
	p.run(3, append(flags, "--token=wrong", "--patience=1s")...).diagnoses("error", "credentials-rejected")
	p.run(3, "--server", p.admin.Host, "--token", token).diagnoses("error", "server-untrusted")
	p.run(0, "--server", p.admin.Host, "--token", token, "--insecure-skip-tls-verify")
	r := p.start(append(flags, "--token", token, "--keep=always", "--report-dir=reports", "-v", "trace")...).exits(0)
	r.says("kubectl --server " + p.admin.Host + " --certificate-authority ca.crt").never(regexp.QuoteMeta(token))
	p.wantInNoFile(token)
}

func TestConnectionFromAPodImpersonatesToo(t *testing.T) {
	p := newProject(t)
	p.account(plainRole)
	p.script("true")
	p.apply(`
		apiVersion: v1
		kind: Pod
		metadata: {name: ci}
		spec:
		  serviceAccountName: ci
		  restartPolicy: Never
		  volumes: [{name: binary, hostPath: {path: "` + binary() + `"}}, {name: project, hostPath: {path: "` + p.dir + `"}}]
		  containers:
		    - name: ci
		      image: busybox:1.35
		      command: [/verify, --as, nobody]
		      workingDir: /project
		      volumeMounts: [{name: binary, mountPath: /verify}, {name: project, mountPath: /project}]`)
	p.await("the pod to end", func() bool {
		return p.kubectl("get", "pod/ci", "-o", "jsonpath={.status.containerStatuses[0].state.terminated}") != ""
	})
	p.wantMatches(p.kubectl("logs", "ci"), "context in-cluster", "impersonate users")
}

func TestConnectionIgnoresVariablesOfOthers(t *testing.T) {
	p := newProject(t)
	p.script("true")
	for _, prefix := range []string{"VERIFY_", "SKAFFOLD_", "SKAFFOLD_KUBE_"} {
		p.env = append(p.env, prefix+"SERVER="+deadServer, prefix+"TOKEN=wrong", prefix+"AS=nobody", prefix+"CLUSTER=absent")
	}
	p.run(0, "--user", "absent").says("--user is Skaffold's")
	p.env = append(p.env, "VERIFY_KUBE_AS=somebody")
	p.run(3).says("somebody may not")
}

func TestConnectionIsHelmsToo(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"helm3", "helm4"} {
		// newChart's helm notes its command lines, and its chart, with the value look, needs the right to read kube-system.
		newChart := func(t *testing.T) *project {
			p := newProject(t)
			p.needsLocalNode()
			helm := os.Getenv("VERIFY_TEST_TOOLS") + "/" + version + "/bin/helm"
			p.write("bin/helm", "#!/bin/sh\necho \"$*\" >>"+p.dir+"/calls\nexec "+helm+" \"$@\"\n")
			p.check(os.Chmod(p.dir+"/bin/helm", 0o755))
			p.env = []string{"PATH=" + p.dir + "/bin"}
			p.write("chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}")
			p.write("chart/templates/map.yaml", `
				# {{ if .Values.look }}{{ len (lookup "v1" "Namespace" "" "kube-system") }}{{ end }}
				apiVersion: v1
				kind: ConfigMap
				metadata: {name: web}`)
			return p
		}
		const release = "deploy: {helm: {releases: [{name: web, chartPath: chart}]}}"
		const looking = "deploy: {helm: {releases: [{name: web, chartPath: chart, setValues: {look: true}}]}}"

		t.Run(version+"/as", func(t *testing.T) {
			p := newChart(t)
			user, _ := p.account(helmRole)
			p.deploys(looking, "true")
			p.run(3, "run", "--as", user).says("error calling lookup", user)
			p.run(0, "run").wantApplication()
		})
		t.Run(version+"/token", func(t *testing.T) {
			p := newChart(t)
			_, token := p.account(helmRole)
			p.env = append(p.env, "VERIFY_KUBE_TOKEN="+token)
			p.deploys(release, "true")
			p.run(0, append(p.serverFlags(), "run", "--report-dir=reports", "-v", "trace")...).never(regexp.QuoteMeta(token))
			p.wantMatches(p.read("calls"), "install .*--kube-apiserver "+p.admin.Host)
			p.wantInNoFile(token)
			p.wantApplication()
		})
		t.Run(version+"/cluster", func(t *testing.T) {
			p := newChart(t)
			p.misleadingContext()
			p.deploys(looking, "true")
			p.run(2, "run", "--cluster", "rael").says(`no cluster "rael"`)
			p.run(0, "run", "--cluster", "real").wantApplication()
			p.start("run", "--cluster", "real", "--kubeconfig", p.kubeconfig, "--keep=always").exits(0).
				says("helm uninstall web .*--kube-apiserver "+p.admin.Host, "kubectl .*--cluster real")
		})
	}
}
