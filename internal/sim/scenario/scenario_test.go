package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var sameScenario = cmpopts.IgnoreUnexported(Scenario{})

func mustRead(t *testing.T, text string) *Scenario {
	t.Helper()
	s, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatalf("Read: %v, in:\n%s", err, text)
	}
	return s
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = `run: 36h
faults: {throttle: 0.1}
eks: {cloudtrail: true}
groups:
  prod/web: {size: 1/2/4, kubernetes: "1.30", zones: 2, status: DEGRADED}
  prod/api: {size: 1/1/1, kubernetes: "1.30", zones: 2, status: DEGRADED}
parameters: {/nodetend/prod/web/max: "5.0", /nodetend/prod/web/paused: "on"}
expect: {prod/web: {notices: [Edit Waiting]}}
`
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"BOM":            "\ufeff" + clean,
		"CRLF":           swap("\n", "\r\n"),
		"UTF-16":         utf16,
		"unquoted":       swap(`"`, ""),
		"markers":        "---\n" + clean + "---\n",
		"empty sections": clean + "steps:\nevents:\n",
		"other words": swap("36h", "1d 12H", "0.1", "10%", "true", "On", "1/2/4", "1 / 2 / 4",
			"DEGRADED", "degraded", "zones: 2", "zones: 2.0"),
		"list of one": swap("[Edit Waiting]", "edit waiting"),
		"merge":       swap("web: {size", "web: &web {size", `1/1/1, kubernetes: "1.30", zones: 2, status: DEGRADED`, "1/1/1, <<: *web"),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(mustRead(t, clean), mustRead(t, text), sameScenario); diff != "" {
				t.Error(diff)
			}
		})
	}
	if g := mustRead(t, swap(`"`, "")).Groups[0].Value; g.StartingRelease() != "1.30.8-20260115" {
		t.Errorf("an unquoted 1.30 starts at %s", g.StartingRelease())
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const head = "groups:\n  prod/web: {size: 1/2/4}\n"
	step := func(text string) string { return head + "steps:\n  - " + text + "\n" }
	fleet := func(groups int, size string) string {
		var text strings.Builder
		for i := range groups {
			fmt.Fprintf(&text, "  prod/g%d: {size: %s}\n", i, size)
		}
		return head + text.String()
	}
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		{"# nothing\n", 1, "empty"},
		{"hello\n", 1, "expected keys from about"},
		{"run: 1h\n", 1, `the key "groups"`},
		{"groups:\n", 1, "at least one"},
		{head + "runs: 1h\n", 3, `unknown key "runs"; expected about, start, run`},
		{head + "run: 5\n", 3, "a duration such as"},
		{head + "run: -1h\n", 3, "a duration such as"},
		{head + "run: 91d\n", 3, "up to 90d"},
		{head + "run: 0\n", 3, "some time"},
		{head + "run: [1h]\n", 3, "found a list"},
		{head + "start: Monday\n", 3, "a time such as"},
		{head + "faults: {crash: NaN}\n", 3, "from 0 to 1"},
		{head + "stack: {Root: [a]}\n", 3, "found a list"},
		{head + "eks: {outside-shrink: sulks}\n", 3, "stops, undershoots, relaunches, exits or idles"},
		{head + "eks: {profile: fast}\n", 3, "documented, observed or slow"},
		{head + "  prod/web: {size: 1/1/1}\n", 3, "already on line 2"},
		{head + "  web: {size: 1/1/1}\n", 3, "cluster/group"},
		{head + "  prod/api: {size: 3/2/4}\n", 3, "rising order"},
		{head + "  prod/api: {zones: 2}\n", 3, `the key "size"`},
		{head + "  prod/api: {size: 1/1/1, zones: 0}\n", 3, "from 1 to 6"},
		{head + "  prod/api: {size: 1/1/1, real-name: web}\n", 3, "same name in EKS"},
		{head + "  prod/api:\n    size: 1/1/1\n    release: 1.30.1-20250101\n", 5, "such as 1.33.8-20260115"},
		{head + "  prod/api: &a {size: 1/1/1, <<: *a}\n", 3, "aliases expand"},
		{head + "parameters:\n  /nodetend/a b: x\n", 4, "Parameter Store accepts"},
		{head + "parameters:\n  /nodetend/a:\n", 4, "found nothing"},
		{head + "expect:\n  prod/wbe: {}\n", 4, "such as prod/web"},
		{head + "expect:\n  prod/web: {no-notices: [Scaledd]}\n", 4, "Scaled, Edit Waiting"},
		{step("{delete: /a}"), 4, `"at" and "when"`},
		{step("{at: 1m}"), 4, "found no action"},
		{step("{at: 1m, delete: /a, lose-table: true}"), 4, "delete and lose-table"},
		{step("{at: 1m, autoscaler: {group: prod/web}}"), 4, `"desired" and "add"`},
		{step("at: 1m\n    resize:\n      max: 3\n      group: prod/x"), 7, "one of the scenario's groups"},
		{step("{at: 1m, publish: {release: new}}"), 4, "such as 1.33.8-20260115"},
		{step("{at: 1m, upgrade-cluster: {cluster: dev, kubernetes: 1.34}}"), 4, "the cluster of one"},
		{step("{at: 1m, upgrade-cluster: {cluster: prod, kubernetes: 1.32}}"), 4, "expected 1.33 or newer"},
		{step("{at: 2m, upgrade-cluster: {cluster: prod, kubernetes: 1.34}}\n" +
			"  - {at: 1m, upgrade-cluster: {cluster: prod, kubernetes: 1.35}}"), 4, "expected 1.35 or newer"},
		{step("{at: 1m, update: {group: prod/web, release: 1.34.2-20260304}}"), 4, "on Kubernetes 1.33"},
		{step("{at: 1m, update: {group: prod/web, release: 1.33.8-20260304, kubernetes: 1.34}}"), 4, "on Kubernetes 1.34"},
		{head + "\trun: 1h\n", 3, "not a tab"},
		{head + "about: caf\xe9 au lait\nrun: 1h\n", 3, "UTF-8"},
		{head + "run: *long\nabout: x\n", 3, "long"},
		{head + "about: a: b\nrun: 1h\n", 3, "valid YAML"},
		{head + "---\n" + head, 4, "second YAML document"},
		{head + strings.Repeat("#", MaxFileSize), 3, "at most 4 MiB"},
		{fleet(MaxGroups, "1/1/1"), 1, "at most 4000"},
		{fleet(2, "1/10000/10000"), 1, "at most 20000"},
		{"run: 30d\n" + fleet(99, "1/1/1"), 1, "at most 10d for 100 groups"},
	} {
		_, err := Read(strings.NewReader(test.text))
		var fault *Error
		if !errors.As(err, &fault) || fault.Line != test.line || !strings.Contains(fault.Problem, test.want) {
			t.Errorf("Read(%.120q) = %v; want line %d and %q", test.text, err, test.line, test.want)
		}
	}
}

func TestWriteThenRead(t *testing.T) {
	files, _ := filepath.Glob("../../../examples/scenarios/*/*.yaml")
	for _, file := range append(files, "testdata/every-key.yaml") {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		want := mustRead(t, string(text))
		var written bytes.Buffer
		if err := want.Write(&written); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, mustRead(t, written.String()), sameScenario); diff != "" {
			t.Errorf("%s changed on its way through Write:\n%s", file, diff)
		}
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/simulator.md")
	if err != nil {
		t.Fatal(err)
	}
	timings, err := os.ReadFile("../../../docs/development/simulator.md")
	if err != nil {
		t.Fatal(err)
	}
	manual = append(manual, timings...)
	var visit func(reflect.Type)
	seen := map[reflect.Type]bool{}
	visit = func(of reflect.Type) {
		if seen[of] {
			return
		}
		seen[of] = true
		switch of.Kind() {
		case reflect.Pointer, reflect.Slice:
			visit(of.Elem())
		case reflect.Struct:
			for _, field := range reflect.VisibleFields(of) {
				key := field.Tag.Get("key")
				if key != "" && !bytes.Contains(manual, []byte("`"+key+"`")) {
					t.Errorf("the manual lacks the key %q of %s", key, of.Name())
				}
				if key != "" || field.Name == "Value" {
					visit(field.Type)
				}
			}
		default:
		}
	}
	visit(reflect.TypeFor[Scenario]())
}
