//go:build integration

package integration

import (
	"crypto/md5"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// The paths of the sync soak's project. Most edits are to the files in the two trees.
const (
	syncAppFolder  = "app/src"
	syncAppScript  = syncAppFolder + "/serve.sh"
	syncAppTree    = syncAppFolder + "/tree"
	syncBuildInput = "app/built.txt"
	syncTestFolder = "checks"
	syncTestScript = syncTestFolder + "/run.sh"
	syncTestTree   = syncTestFolder + "/tree"
	syncManifest   = "web.yaml"
)

const syncConfig = `apiVersion: verify/v1
build: {artifacts: [{image: app, context: app}]}
manifests: {rawYaml: [web.yaml]}
verify:
  - {name: check, in: cluster, files: {/checks: checks}, container: {image: "busybox:1.35", command: [sh, /checks/run.sh]}}
`

// A RUN reads built.txt, so a change to that file cannot be synced.
const syncDockerfile = fromBusybox + `
COPY built.txt /built.txt
RUN cp /built.txt /built
COPY src /srv/app
CMD ["sh", "/srv/app/serve.sh"]
`

// syncServer describes its files once, as it starts. So files that are synced without a restart do not change its answer.
const syncServer = `cd /srv/app
mkdir -p /tmp/www
{
  echo "built $(cat /built)"
  echo "setting $SETTING"
  find . -mindepth 1 ! -type l -exec stat -c '%n %A' {} +
  find . -type f -exec md5sum {} +
  find . -type l | while read -r link; do echo "$link -> $(readlink "$link")"; done
} | sort | tr '\n' ';' >/tmp/www/index.html
exec httpd -f -p 8080 -h /tmp/www
`

// syncTest asks often enough to meet every replica. A checksum decides its verdict, so about every other edit turns that.
// It asks again when it gets no answer, because the soak kills pods.
const syncTest = `echo began
cd /checks
own=$({
  find -L . -name '..*' -prune -o -type f -exec md5sum {} +
  find -L . -name '..*' -prune -o -type f -perm -100 -print
} | sort | tr '\n' ';')
echo "own $own"
status=0 answered=0 unanswered=0 last=
while [ $answered -lt 20 ]; do
  answer=$(timeout 2 wget -qO- http://web 2>/dev/null)
  code=$?
  if [ $code != 0 ] || [ -z "$answer" ]; then
    # A request that is merely slow says more about the machine than about the application.
    [ $code = 143 ] && echo "timed out" || echo unanswered
    [ $((unanswered += 1)) -lt 100 ] || exit 1
    sleep 0.2
    continue
  fi
  answered=$((answered + 1))
  [ "$answer" = "$last" ] && continue
  last=$answer
  echo "answer $answer"
  case $(printf %s "$own$answer" | md5sum) in [a-f]*) status=1 ;; esac
done
exit $status
`

// The server ignores SIGTERM, so a deleted pod goes on answering with its old files for the grace period.
const syncManifestFormat = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: %d
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 2
      containers:
        - name: web
          image: app
          env: [{name: SETTING, value: %s}]
          readinessProbe: {httpGet: {path: /, port: 8080}, periodSeconds: 1}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
`

const syntaxErrorInShell = "if then\n"

// brokenScript says which one it is, and then fails to parse.
func brokenScript(word string) string {
	return "echo began\necho own broken " + word + "\n" + syntaxErrorInShell
}

func firstSyncFiles() modelFiles {
	files := modelFiles{
		"verify.yaml":    plainModelFile(syncConfig),
		"app":            modelFolder,
		"app/Dockerfile": plainModelFile(syncDockerfile),
		syncBuildInput:   plainModelFile("first"),
		syncAppFolder:    modelFolder,
		syncAppScript:    plainModelFile(syncServer),
		syncTestFolder:   modelFolder,
		syncTestScript:   plainModelFile(syncTest),
		syncManifest:     plainModelFile(fmt.Sprintf(syncManifestFormat, 3, "first")),
	}
	for _, tree := range []string{syncAppTree, syncTestTree} {
		files[tree] = modelFolder
		files[tree+"/lib"] = modelFolder
		for _, name := range []string{"a.txt", "b.txt", "lib/a.txt", "lib/c.py"} {
			files[tree+"/"+name] = plainModelFile("first " + name)
		}
	}
	return files
}

// syncExpectation is what a fresh build of some files gets. It is worked out from the model alone.
type syncExpectation struct {
	isAppBroken bool
	// own is what the test says of its own files, and answer what every replica says. A broken test asks nothing.
	own, answer string
	passes      bool
}

func (f modelFiles) expectation() syncExpectation {
	if strings.HasSuffix(f[syncAppScript].content, syntaxErrorInShell) {
		return syncExpectation{isAppBroken: true}
	}
	if script := f[syncTestScript].content; strings.HasSuffix(script, syntaxErrorInShell) {
		return syncExpectation{own: regexp.MustCompile(`broken \S+`).FindString(script)}
	}
	own, answer := f.describeTest(), f.describeApp()
	return syncExpectation{own: own, answer: answer, passes: md5.Sum([]byte(own + answer))[0] < 0xa0}
}

var syncSetting = regexp.MustCompile(`name: SETTING, value: (\w+)`)

func (f modelFiles) setting() string {
	return syncSetting.FindStringSubmatch(f[syncManifest].content)[1]
}

func (f modelFiles) describeApp() string {
	facts := []string{"built " + f[syncBuildInput].content, "setting " + f.setting()}
	for _, path := range f.below(syncAppFolder) {
		name, file := "."+strings.TrimPrefix(path, syncAppFolder), f[path]
		switch file.mode.Type() {
		case fs.ModeSymlink:
			facts = append(facts, name+" -> "+file.content)
		case fs.ModeDir:
			facts = append(facts, name+" "+file.mode.String())
		default:
			facts = append(facts, name+" "+file.mode.String(), file.checksumLine(name))
		}
	}
	return joinFacts(facts)
}

// describeTest leaves out what `files` does not carry: empty folders, and any mode but the executable bit.
func (f modelFiles) describeTest() string {
	var facts []string
	for _, path := range f.below(syncTestFolder) {
		name, file := "."+strings.TrimPrefix(path, syncTestFolder), f[path]
		if file.mode.IsDir() {
			continue
		}
		facts = append(facts, file.checksumLine(name))
		if file.mode&0o100 != 0 {
			facts = append(facts, name)
		}
	}
	return joinFacts(facts)
}

func (f modelFile) checksumLine(name string) string {
	return fmt.Sprintf("%x  %s", md5.Sum([]byte(f.content)), name)
}

func joinFacts(facts []string) string {
	return strings.Join(slices.Sorted(slices.Values(facts)), ";") + ";"
}
