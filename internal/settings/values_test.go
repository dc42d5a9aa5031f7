package settings

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

const root = "/nodetend"

var web = group.Ref{Cluster: "prod", Name: "web"}

// written is a parameter at a level where its setting is allowed, and that reaches web.
func written(name Name, value string) Parameter {
	level := web
	if definition, _ := Lookup(name); definition.Levels == DefaultsOnly {
		level = group.Fleet
	}
	return Parameter{Name: ParameterName(root, level, name), Value: value}
}

func read(t *testing.T, name Name, value string) Settings {
	t.Helper()
	p := written(name, value)
	if err := Check(root, p); err != nil {
		t.Fatal(err)
	}
	return Resolve(root, web, []Parameter{p})
}

type meanings map[string]any

var (
	sizes    = meanings{"0": 0, "5": 5, "05": 5, "5.0": 5, "5.00": 5, "10000": 10000}
	notSizes = []string{"-1", "5.5", "five", "1,000", "1.000", "1 000", "1e3", "0x10", "10001", "99999999999999999999", "5 nodes", "５", "null"}

	schedules = meanings{"None": 0, "off": 0, "01:00-02:00 min=1": 1, "2026-11-27 max=2;\n01:00-02:00 min=1\n": 2}

	switches    = meanings{"on": true, "ON": true, "True": true, "off": false, "Off": false, "false": false}
	notSwitches = []string{"yes", "1", "enabled", "on off"}

	durations = meanings{
		"90m": 90 * time.Minute, "12H": 12 * time.Hour, "3d": 72 * time.Hour, "1.5d": 36 * time.Hour,
		"1H30M": 90 * time.Minute,
		"3 d":   72 * time.Hour, "1d12h": 36 * time.Hour, "1h 30m": 90 * time.Minute, "365d": 365 * 24 * time.Hour,
	}
	notDurations = []string{"7", "1 2h", "-1h", "1d-1h", "1w", "3 days", "P3D", "366d", "365d1s", "99999999999h"}
)

// spellings has, for each setting, what people type and what it means.
var spellings = map[Name]struct {
	value    func(Settings) any
	accepted meanings
	rejected []string
}{
	Schedule: {func(s Settings) any { return len(s.Schedule) }, schedules, []string{";"}},
	Override: {func(s Settings) any { return len(s.Override) }, schedules, []string{";"}},
	Min:      {func(v Settings) any { return *v.Min }, sizes, append([]string{"=5"}, notSizes...)},
	Max:      {func(v Settings) any { return *v.Max }, sizes, append([]string{"=5"}, notSizes...)},
	Desired: {
		func(v Settings) any { return fmt.Sprint(*v.Desired, v.Exact) },
		meanings{"6": "6 false", "0": "0 false", "6.0": "6 false", "=6": "6 true", "= 6": "6 true", "=0": "0 true"},
		append([]string{"=", "==6", "+2", "=-1"}, notSizes...),
	},
	Enroll: {func(v Settings) any { return v.Enroll }, switches, notSwitches},
	Drain:  {func(v Settings) any { return v.Drain }, switches, notSwitches},
	Paused: {func(v Settings) any { return v.Paused }, switches, notSwitches},
	DryRun: {func(v Settings) any { return v.DryRun }, switches, notSwitches},
	Retry:  {func(v Settings) any { return v.Retry }, meanings{"now": "now", "Keep-Nodes": "keep-nodes"}, []string{"on", "3"}},

	MinAge:              {func(v Settings) any { return v.MinAge }, durations, notDurations},
	Soak:                {func(v Settings) any { return v.Soak }, durations, notDurations},
	DeregistrationDelay: {func(v Settings) any { return v.DeregistrationDelay }, durations, notDurations},
	DrainTimeout:        {func(v Settings) any { return v.DrainTimeout }, durations, notDurations},

	EvictAnyway: {
		func(v Settings) any { return v.EvictAnyway },
		meanings{"kube-system/Cluster-Autoscaler-*, ci/*": []string{"kube-system/cluster-autoscaler-*", "ci/*"}},
		[]string{"cluster-autoscaler", "a/b/c", "ci/[job"},
	},
	Drift: {func(v Settings) any { return v.RevertDrift }, meanings{"report": false, "Revert": true}, []string{"on", "ignore"}},
	Release: {
		func(v Settings) any { return v.Release },
		meanings{
			"LATEST": "latest", "off": "off", "false": "off", "1.33.8-20260304": "1.33.8-20260304",
			"1.19.2-29CC92CC": "1.19.2-29cc92cc", "1.31-2024.11.12": "1.31-2024.11.12",
			"AMI-0123456789abcdef0": "ami-0123456789abcdef0", "Golden-20260302": "golden-20260302", "image:20260304": "20260304",
		},
		[]string{"on", "true", "1.33", "v20260304", "1.33.8", "1.33.8-2026030", "ami-01234", "lastest", "image:off"},
	},
	Deny: {
		func(v Settings) any { return strings.Join(v.Deny, " ") },
		meanings{
			"none":                                 "",
			"1.33.8-20260304, 1.19.2-29CC92CC,":    "1.33.8-20260304 1.19.2-29cc92cc",
			"1.33.8-20260304\r\n1.33.8-20260311":   "1.33.8-20260304 1.33.8-20260311",
			`"1.33.8-20260304", "1.33.8-20260304"`: "1.33.8-20260304",
			"v20260304, 1.52.0, 2024.11.12":        "20260304 1.52.0 2024.11.12",
		},
		[]string{"latest", "20261304", "2026-03-04", "1.52", "1.33.8-20260304;1.33.8-20260311", "1.33.8-20260304, oops"},
	},
	Window: {
		func(v Settings) any { return v.Opens(monday, monday.Add(Horizon)).UTC().Format("Mon 15:04") },
		meanings{
			"Always": "Mon 09:00", "Sat 02:00-06:00": "Sat 02:00", "saturday 2:00 - 6:00 utc": "Sat 02:00",
			"Sat 02:00–06:00 Europe/Berlin": "Sat 01:00", "Tues, Thurs 22:00-24:00": "Tue 22:00", "Fri-Mon 10:00-11:00": "Mon 10:00",
			"22:00-04:00": "Mon 22:00", "daily 03:00-04:00": "Tue 03:00", "Sat 02:00-06:00; Wed 12:00-13:00;": "Wed 12:00",
		},
		[]string{
			"none", "never", "Sat", "Sat 2-6", "Sat 2am-6am", "S 02:00-06:00", "Sat 02:00-02:00", "Sat 24:00-02:00", "Sat 02:60-06:00",
			"Sat 02:00-25:00", "Sat 02:00-06:00, Sun 02:00-06:00", "0 2 * * 6",
		},
	},
	Freeze: {
		func(v Settings) any { return thaws(v.Freezes, monday).Format("Jan 2 15:04") },
		meanings{
			"none": "Mar 2 09:00", "2026-03-02": "Mar 3 00:00", "2026-03-01 .. 2026-03-04": "Mar 5 00:00",
			"2026-03-03..2026-03-04": "Mar 2 09:00", "2026-03-04..2026-03-05; 2026-03-01..2026-03-03": "Mar 6 00:00",
		},
		[]string{"on", "always", "2026-03-01..", "20.12.2026", "12/20/2026", "2026-12-20 to 2027-01-03"},
	},
	After: {
		func(v Settings) any { return fmt.Sprint(v.After) },
		meanings{
			"none": "[]", "Staging/web": "[Staging/web]", "lab/web, staging/web,lab/web": "[lab/web staging/web]",
			"lab/*, test:lab/web, test:lab/*": "[lab/* test:lab/web test:lab/*]",
		},
		[]string{
			"web", "/nodetend/lab/web", "lab/web/", "lab/w*", "*/web", "lab/_defaults", "_defaults", "lab/web staging/web", listOf("lab/web", 101),
			":lab/web", "test:", "test:lab", "a:b:lab/web",
		},
	},
	Alarms: {
		func(v Settings) any { return strings.Join(v.Alarms, "|") },
		meanings{"None": "", "High 5xx rate": "High 5xx rate", `"a", 'b' ,c`: "a|b|c", "Zürich/p99 > 1s": "Zürich/p99 > 1s"},
		[]string{strings.Repeat("a", 256), "a\x1b[2Jb", listOf("alarm", 101)},
	},
	Bake: {func(v Settings) any { return v.Bake }, durations, notDurations},
	OnAlarm: {
		func(v Settings) any { return v.OnAlarm }, meanings{"Notify": "notify", "HALT": "halt", "rollback": "rollback"}, []string{"on", "stop"},
	},
	Expedite: {
		func(v Settings) (text any) {
			for _, e := range v.Expedites(time.Time{}) {
				text = fmt.Sprint(e.Build, " ", e.Until.Sub(time.Time{}))
			}
			return text
		},
		meanings{
			"20260304": "20260304 24h0m0s", "v1.52.0 FOR  12h": "1.52.0 12h0m0s", "1.33.8-20260304 for 2 d": "20260304 48h0m0s",
			"Off": nil, "none": nil,
		},
		[]string{"on", "latest", "20260304 12h", "20260304 for", "20260304 for ever", "20260304 for 0", "20260304 for 1M", "20260304,1.52.0"},
	},
	Approval: {
		func(v Settings) any { _, required := v.Approver(); return required },
		meanings{"Required": true, "off": false, "false": false}, []string{"on", "true", "require"},
	},
	Approved: {
		func(v Settings) any { names, _ := Builds(v.Source(Approved).Value); return strings.Join(names, " ") },
		meanings{"none": "", "20260304,\r\nV1.52.0": "20260304 1.52.0", "1.33.8-20260304": "1.33.8-20260304"},
		[]string{"on", "all", "*", "2026030"},
	},
	Kubernetes: {func(v Settings) any { return v.FollowCluster }, meanings{"Cluster": true, "off": false}, []string{"on", "1.34", "latest"}},
	DrainVia: {
		func(v Settings) any { return v.DrainVia }, meanings{"vpc-b": "vpc-b", "VPC-B": "vpc-b", "default": ""},
		[]string{"arn:aws:lambda:us-east-1:111122223333:function:other", "vpc-b:1", "../other", "*", strings.Repeat("a", 41)},
	},
	Concurrency: {func(v Settings) any { return v.Concurrency }, meanings{"1": 1, "2.0": 2, "100": 100}, []string{"0", "101", "all"}},
	MaxUnavailable: {
		func(v Settings) any { return v.MaxUnavailable.String() },
		meanings{"1": "1", "100": "100", "33%": "33%", "33 %": "33%", "100.0%": "100%"},
		[]string{"0", "0%", "101", "101%", "0.33", "33.3%", "%"},
	},
	MaxAge: {
		func(v Settings) any { return v.MaxAge },
		meanings{
			"30d": 720 * time.Hour, "1d 12h": 36 * time.Hour, "1h": time.Hour,
			"OFF": time.Duration(0), "0": time.Duration(0), "0d": time.Duration(0),
		},
		[]string{"30", "on", "-2d", "400d"},
	},
	Restart: {
		func(v Settings) any { return fmt.Sprint(v.RestartsAll, v.RestartNodes) },
		meanings{
			"ALL": "true []", "none": "false []", "Off": "false []", "I-0A1B2C3D4E5F60718": "false [i-0a1b2c3d4e5f60718]",
			"i-0bbbbbbb\ti-0aaaaaaa, i-0bbbbbbb":                  "false [i-0aaaaaaa i-0bbbbbbb]",
			"node/i-0a1b2c3d4e5f60718.eu-west-1.compute.internal": "false [i-0a1b2c3d4e5f60718]",
			"aws:///us-east-1a/i-0a1b2c3d4e5f60718":               "false [i-0a1b2c3d4e5f60718]",
		},
		[]string{"on", "all,i-0aaaaaaa", "i-0a1b2c3d4e5f6071", "ip-10-0-1-7.ec2.internal", ","},
	},
	Recycle: {func(v Settings) any { return v.Recycle }, switches, notSwitches},
	Image: {
		func(v Settings) any { return v.Image },
		meanings{"AMI-0A1B2C3D4E5F60718": "ami-0a1b2c3d4e5f60718", "ami-0a1b2c3d": "ami-0a1b2c3d"},
		[]string{"latest", "ami-0a1b2c3d4e5f6071", "0a1b2c3d4e5f60718", "resolve:ssm:/images/web"},
	},
	ImageSource: {
		func(v Settings) any { return string(v.ImageSource) },
		meanings{
			"none": "", "SSM: /images/eks-{kubernetes}-{arch}": "ssm:/images/eks-{kubernetes}-{arch}", "Self/Golden-*": "self/Golden-*",
			"111122223333/eks-node-{kubernetes}-*": "111122223333/eks-node-{kubernetes}-*",
		},
		[]string{"golden-*", "amazon/eks-*", "1111/golden-*", "self/", "ssm:", "self/eks-{version}-*"},
	},
	Rollback: {
		func(v Settings) any { return strings.Join(v.Rollback, " ") },
		meanings{"none": "", "v20260304, Golden-7": "20260304 golden-7", "ami-0a1b2c3d, image:2026.3 (b)": "ami-0a1b2c3d 2026.3-b"},
		[]string{"on", "2026030", "v2026030", "ami-0a1b"},
	},
	InstanceType: {
		func(v Settings) any { return strings.Join(v.InstanceTypes, " ") },
		meanings{"M6i.Large": "m6i.large", "m7i-flex.large, u-6tb1.metal,": "m7i-flex.large u-6tb1.metal", "c7i.metal-24xl": "c7i.metal-24xl"},
		[]string{"none", "m6i", "m6i.large m5.large", "m6i.*", `["m6i.large"]`, listOf("m6i.size", 21)},
	},
	ASG: {
		func(v Settings) any { return v.ASG },
		meanings{"Web nodes-2026": "Web nodes-2026"},
		[]string{"arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:1:autoScalingGroupName/web", strings.Repeat("a", 256)},
	},
	Pace: {func(v Settings) any { return v.Pace }, meanings{"Fast": "fast", "GROUP": "group"}, []string{"slow", "on", "33%"}},
	Strategy: {
		func(v Settings) any { return v.Strategy },
		meanings{"DEFAULT": "default", "Minimal": "minimal", "Replace": "replace"},
		[]string{"rolling", "on"},
	},
	Shrink: {
		func(v Settings) any { return v.Shrink },
		meanings{"Own": "own", "true": "on", "AFTER-UPDATE": "after-update", "false": "off"},
		[]string{"after_update", "always"},
	},
}

func listOf(prefix string, n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(items, ",")
}

func TestAcceptedSpellings(t *testing.T) {
	for _, definition := range Table {
		name, setting := definition.Name, spellings[definition.Name]
		t.Run(string(name), func(t *testing.T) {
			if len(setting.accepted) == 0 {
				t.Fatal("the setting has no entry in spellings")
			}
			for text, want := range setting.accepted {
				for _, typed := range asTyped(text) {
					if diff := cmp.Diff(want, setting.value(read(t, name, typed))); diff != "" {
						t.Errorf("%q (-want +got):\n%s", typed, diff)
					}
				}
			}
		})
	}
}

// asTyped gives a value with what echo, Notepad, a word processor or a second shell leave around it.
func asTyped(text string) (typed []string) {
	wrappings := []string{"%s", " %s\t", "%s\n", "\uFEFF%s\r\n", "\u00a0%s", `"%s"`, "'%s'\n", "“ %s ”"}
	for _, wrapping := range wrappings {
		if strings.ContainsAny(text, `"'`) && strings.ContainsAny(wrapping, `"'`) {
			continue
		}
		typed = append(typed, fmt.Sprintf(wrapping, text))
	}
	return typed
}

func TestARejectionNamesTheParameterTheValueAndWhatIsExpected(t *testing.T) {
	for _, definition := range Table {
		t.Run(string(definition.Name), func(t *testing.T) {
			for _, text := range append([]string{" ", `""`}, spellings[definition.Name].rejected...) {
				p := written(definition.Name, text)
				rejection, ok := errors.AsType[Rejection](Check(root, p))
				if !ok {
					t.Errorf("%q was accepted", text)
					continue
				}
				if want := p.Name + " is " + phrase.Quote(text) + ": expected " + definition.Expects; rejection.Error() != want {
					t.Errorf("got  %s\nwant %s", rejection, want)
				}
				if Resolve(root, web, []Parameter{p}).Unreadable(definition.Name) == "" {
					t.Errorf("%q was rejected, but the setting counts as readable", text)
				}
			}
		})
	}
}

func TestASecureStringIsRejectedWithoutItsValue(t *testing.T) {
	p := written(Min, "3")
	p.Secure = true
	const want = "/nodetend/prod/web/min is a SecureString: expected a plain String holding a whole number from 0 to 10000"
	if err := Check(root, p); err == nil || err.Error() != want {
		t.Errorf("got %v; want %s", err, want)
	}
}

func TestEachDefaultIsWhatWritingItWouldGive(t *testing.T) {
	unset := Resolve(root, web, nil).Values
	for _, definition := range Table {
		if definition.Default == "" {
			continue
		}
		got := read(t, definition.Name, definition.Default).Values
		got.Enroll = false // any parameter of its own enrolls a group
		if diff := cmp.Diff(unset, got); diff != "" {
			t.Errorf("%s (-unset +written):\n%s", definition.Name, diff)
		}
	}
}

func TestAMaxAgeThatIsTooShortSaysWhy(t *testing.T) {
	for text, want := range map[string]string{"59m": "replacing its nodes all the time", "1M": "months or minutes"} {
		if err := Check(root, written(MaxAge, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %q", text, err, want)
		}
	}
}
