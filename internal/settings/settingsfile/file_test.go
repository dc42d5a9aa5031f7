package settingsfile

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

const root = "/nodetend"

func mustRead(t interface{ Fatalf(string, ...any) }, text string) File {
	f, faults, err := Read(strings.NewReader(text))
	if err != nil || len(faults) > 0 {
		t.Fatalf("%v, %v in\n%s", err, faults, text)
	}
	return f
}

// values lists what a file would write to an empty store.
func values(f File) (lines []string) {
	changes, _ := f.Diff("", nil, Prune{})
	for _, c := range changes {
		lines = append(lines, c.Parameter+" "+c.Value)
	}
	return lines
}

const fleet = `defaults: {release: latest, drain: on}
clusters:
  prod:
    defaults: {window: Sat 02:00-06:00 Europe/Berlin}
    groups:
      1.30: {desired: =6, max: 020, alarms: [web-5xx, "null"], deny: [], schedule: [01:00-02:00 min=1, 03:00-04:00 min=2]}
`

func TestAFileIsReadAsTypedHoweverItIsSaved(t *testing.T) {
	want := []string{
		"/_defaults/release latest", "/_defaults/drain on", "/prod/_defaults/window Sat 02:00-06:00 Europe/Berlin", "/prod/1.30/desired =6",
		"/prod/1.30/max 020", "/prod/1.30/schedule 01:00-02:00 min=1; 03:00-04:00 min=2",
		"/prod/1.30/deny none", "/prod/1.30/alarms web-5xx,null",
	}
	exported, err := mustRead(t, fleet).YAML()
	if err != nil {
		t.Fatal(err)
	}
	value, err := mustRead(t, fleet).JSON()
	if err != nil {
		t.Fatal(err)
	}
	asJSON, _ := json.MarshalIndent(value, "", "\t")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(fleet)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"plain": fleet, "exported": exported, "JSON with tabs": string(asJSON), "UTF-16": string(wide), "markers": "---\n" + fleet + "---\n",
		"Windows": "\uFEFF" + strings.ReplaceAll(fleet, "\n", "\r\n"),
		"a block": strings.Replace(exported, "schedule:\n          - 01:00-02:00 min=1\n          - 03",
			"schedule: |\n          01:00-02:00 min=1\n          03", 1),
		"a merge": strings.Replace(fleet, "{release: latest, drain: on}", "{<<: {release: off, drain: on}, release: latest}", 1),
	} {
		if diff := cmp.Diff(want, values(mustRead(t, text))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEveryFaultIsGivenWithItsLine(t *testing.T) {
	_, faults, _ := Read(strings.NewReader(`defaults: {min: 1}
clusters:
  prod:
    groups:
      web:
        relase: latest
        min: five
        soak: 1h
        soak: 2h
        concurrency: 2
        pace: [fast]
        window:
      api: {min: 9, max: 4}
      a b: {}
      x: {after: prod/y, max:3}
      y: {after: prod/x}
    group: {}
  _defaults: {}
`))
	want := []string{
		"1 can't be a default", `6 no setting "relase"; expected release`, `7 found "five"; expected a whole number`, "9 already on line 8",
		"10 for a whole cluster", "11 found a list", "12 found nothing", "13 min 9 is above max 4", "14 not a group's name",
		"15 a colon and a space", "16 prod/x after prod/y after prod/x", `17 unknown key "group"`, "18 not a cluster's name",
	}
	if len(faults) != len(want) {
		t.Fatalf("got %d faults, want %d: %v", len(faults), len(want), faults)
	}
	for i, fault := range faults {
		if line, text, _ := strings.Cut(want[i], " "); fmt.Sprint(fault.Line) != line || !strings.Contains(fault.Problem, text) {
			t.Errorf("got %v, want line %s", fault, want[i])
		}
	}
}

func TestEachBadItemOfAListHasItsLine(t *testing.T) {
	_, faults, _ := Read(strings.NewReader("defaults:\n  schedule:\n    - tonight min=1\n    - 01:00-02:00 min=1\n    - 03:00-04:00 min=x\n"))
	if len(faults) != 2 || faults[0].Line != 3 || faults[1].Line != 5 {
		t.Errorf("got %v, want faults on the lines 3 and 5", faults)
	}
}

func TestJSONMayEscapeASlash(t *testing.T) {
	if got := mustRead(t, `{"defaults": {"after": "a\/b"}}`).Levels[group.Fleet][settings.After].Text; got != "a/b" {
		t.Errorf("got %q, want a/b", got)
	}
}

func TestCycles(t *testing.T) {
	for text, cyclic := range map[string]bool{
		"clusters: {a: {defaults: {after: b/*}}, b: {defaults: {after: a/*}}}":                     true,
		"clusters: {a: {groups: {x: {after: a/x}}}}":                                               true,
		"clusters: {a: {defaults: {after: b/y}, groups: {x: {}}}, b: {groups: {y: {after: a/x}}}}": true,
		"{defaults: {after: a/*}, clusters: {a: {groups: {x: {min: 1}, y: {min: 1}}}, b: {}}}":     false,
		"clusters: {a: {defaults: {after: a/x}, groups: {x: {min: 1}, y: {min: 1}}}}":              false,
		"clusters: {a: {groups: {x: {after: a/*}, y: {min: 1}}}}":                                  false,
		"clusters: {a: {groups: {x: {after: 'other:a/x'}}}}":                                       false,
	} {
		if _, faults, _ := Read(strings.NewReader(text)); (len(faults) > 0) != cyclic {
			t.Errorf("%s: got %v", text, faults)
		}
	}
}

func TestWhatIsPastALimitIsRefused(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for want, text := range map[string]string{
		"at most 4 MiB": strings.Repeat("#\n", 2<<20+1), "aliases expand": bomb, "expand the file": "defaults: &a {<<: *a}",
		"at most 4096": "defaults: {alarms: " + strings.Repeat("a", 4097) + "}", "the file is empty": "# nothing\n",
		"found 3001 groups; expected at most 3000": repeated(1, 3001, "{min: x}"), "found 3001 clusters": repeated(3001, 0, ""),
		"found 90000 groups":                   repeated(300, 300, "{schedule: "+strings.Repeat("01:00-02:00 Europe/Berlin min=1;", 50)+"}"),
		"the file has more than 500000 values": "defaults: [" + strings.Repeat("a,", 500_000) + "]",
		"more than 512 MiB":                    "a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 1<<13) + "]",
	} {
		if _, faults, _ := Read(strings.NewReader(text)); len(faults) != 1 || !strings.Contains(faults[0].Problem, want) {
			t.Errorf("got %v, want %s", faults, want)
		}
	}
}

// repeated is a file whose aliases give every group of every cluster the same settings.
func repeated(clusters, groups int, each string) string {
	copies := func(name string, n int, first string) string {
		var list []string
		for i := range n {
			list = append(list, fmt.Sprintf("%s%d: *%[1]s", name, i))
		}
		return "{" + strings.Replace(strings.Join(list, ", "), "*"+name, "&"+name+" "+first, 1) + "}"
	}
	return "clusters: " + copies("c", clusters, "{groups: "+copies("g", groups, each)+"}")
}

func TestTheLargestFleetIsRead(t *testing.T) {
	if got := len(values(mustRead(t, repeated(100, 30, "{schedule: 01:00-02:00 min=1}")))); got != 3000 {
		t.Errorf("got %d values, want 3000", got)
	}
}

func TestARepeatedValueHasOneFaultForEachKindOfLevel(t *testing.T) {
	for _, text := range []string{
		repeated(3, 3, "{min: x}"), "clusters: {a: {groups: {x: &s {strategy: replace}}, defaults: *s}}",
		"clusters: {a: {groups: {x: {min: &n 0, max-unavailable: *n}}}}",
	} {
		if _, faults, _ := Read(strings.NewReader(text)); len(faults) != 1 {
			t.Errorf("%s: got %v, want one fault", text, faults)
		}
	}
}

func TestTheShippedSchemaIsThatOfTheTable(t *testing.T) {
	const path = "../../../schema/settings.schema.json"
	want, _ := json.MarshalIndent(Schema(), "", "  ")
	want = append(want, '\n')
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		_ = os.WriteFile(path, want, 0o600) // The read below tells of a failure.
	}
	got, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), string(got)); err != nil || diff != "" {
		t.Errorf("run this test with UPDATE_SCRIPTS=1: %v\n%s", err, diff)
	}
}

func TestTheExampleIsValid(t *testing.T) {
	text, err := os.ReadFile("../../../examples/settings/fleet.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if len(values(mustRead(t, string(text)))) == 0 {
		t.Error("it has no values")
	}
}

func stored(assignments ...string) (parameters []settings.Parameter) {
	for _, assignment := range assignments {
		name, value, _ := strings.Cut(assignment, "=")
		parameters = append(parameters, settings.Parameter{Name: root + "/" + name, Value: value})
	}
	return parameters
}

func summary(changes []Change) string {
	var words []string
	for _, c := range changes {
		words = append(words, strings.TrimPrefix(c.Parameter, root+"/")+"="+c.Value)
	}
	return strings.Join(words, " ")
}

func TestDiff(t *testing.T) {
	before := stored("_defaults/pace=fast", "prod/_defaults/paused=on", "prod/web/desired=5.0\n", "prod/web/release=1.33.8-20260115",
		"prod/web/deny=20260304", "prod/old/release=latest", "prod/web/pasued=on", "test/web/min=1", "prod/web/max=9")
	const file = "clusters: {prod: {groups: {web: {desired: 5, max: 10}}}}"
	const safeguards = "prod/_defaults/paused= prod/web/pasued= prod/web/release= prod/web/deny="
	for _, test := range []struct {
		file       string
		prune      Prune
		want, kept string
	}{
		{file, Prune{}, "prod/web/max=10", ""},
		{file, Prune{Settings: true}, "prod/old/release= prod/web/max=10", safeguards},
		{"defaults: {}", Prune{Settings: true}, "_defaults/pace=", ""},
		{
			file, Prune{true, true},
			"prod/_defaults/paused= prod/old/release= prod/web/pasued= prod/web/max=10 prod/web/release= prod/web/deny=", "",
		},
	} {
		changes, kept := mustRead(t, test.file).Diff(root, before, test.prune)
		if summary(changes) != test.want || summary(kept) != test.kept {
			t.Errorf("%s with %+v: got %s, and kept %s", test.file, test.prune, summary(changes), summary(kept))
		}
	}
}
