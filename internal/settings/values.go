package settings

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

const (
	largestSize     = 10000
	longestDuration = 365 * 24 * time.Hour
	longestList     = 100
)

// Clean removes what shells, editors and other tools leave around a value:
// spaces, a line ending, a byte order mark, and one pair of quotes.
func Clean(text string) string {
	text = trim(text)
	for _, quotes := range [][2]string{{`"`, `"`}, {"'", "'"}, {"“", "”"}, {"‘", "’"}} {
		inner, opened := strings.CutPrefix(text, quotes[0])
		inner, closed := strings.CutSuffix(inner, quotes[1])
		// In "a", "b" the outer quotes are not a pair.
		if opened && closed && !strings.Contains(inner, quotes[1]) {
			return trim(inner)
		}
	}
	return text
}

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
}

// Items splits a list at a separator or a line ending. "none" is the empty list,
// since Parameter Store holds no empty value.
func Items(text string, separator rune) []string {
	if strings.EqualFold(text, "none") {
		return nil
	}
	var items []string
	seen := map[string]bool{}
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == separator || r == '\n' }) {
		item = Clean(item)
		if item != "" && !seen[item] {
			items, seen[item] = append(items, item), true
		}
	}
	return items
}

// wholeNumber takes 5.0 and 5.00 for 5, but not 5.000, which may be five thousand.
var wholeNumber = regexp.MustCompile(`^(\d{1,9})(?:\.00?)?$`)

func readBetween(into *int, text string, least, most int) bool {
	match := wholeNumber.FindStringSubmatch(trim(text))
	if match == nil {
		return false
	}
	*into, _ = strconv.Atoi(match[1]) // nine digits always fit
	return least <= *into && *into <= most
}

func readSize(into **int, text string) bool {
	*into = new(int)
	return readBetween(*into, text, 0, largestSize)
}

func readDesired(v *Values, text string) bool {
	text, v.Exact = strings.CutPrefix(text, "=")
	return readSize(&v.Desired, text)
}

func readUnavailable(v *Values, text string) bool {
	v.MaxUnavailable = &group.Unavailable{}
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		return readBetween(&v.MaxUnavailable.Percent, percent, 1, 100)
	}
	return readBetween(&v.MaxUnavailable.Nodes, text, 1, group.MostUnavailable)
}

func readKeyword(into *string, text string, keywords ...string) bool {
	*into = strings.ToLower(text)
	switch *into {
	case "true":
		*into = "on"
	case "false":
		*into = "off"
	}
	return slices.Contains(keywords, *into)
}

func readSwitch(into *bool, text string) bool {
	var word string
	ok := readKeyword(&word, text, "on", "off")
	*into = word == "on"
	return ok
}

// readStop reads a switch that no level can turn off for another.
func readStop(into *bool, text string) bool {
	var on bool
	ok := readSwitch(&on, text)
	*into = *into || on
	return ok
}

func readPaused(v *Values, text string) bool {
	switch {
	case strings.EqualFold(text, PausedUpdates):
		v.UpdatesPaused = true
		return true
	case Applying(text):
		text = "on"
	}
	return readStop(&v.Paused, text)
}

// Applying reports whether a value of paused is one that nodetend apply writes for a moment.
func Applying(text string) bool {
	return readKeyword(new(string), Clean(text), PausedApplying, PausedApplyingOverUpdates)
}

// Holds ranks a value of paused by how much it holds: 0 nothing, 1 updates, 2 all work. One that can't be read holds all.
func Holds(paused string) int {
	var v Values
	switch ok := readPaused(&v, Clean(paused)); {
	case !ok || v.Paused:
		return 2
	case v.UpdatesPaused:
		return 1
	}
	return 0
}

func readDrift(v *Values, text string) bool {
	var word string
	ok := readKeyword(&word, text, "report", "revert")
	v.RevertDrift = word == "revert"
	return ok
}

// readRelease takes a pin to an own image by its id or its build. A build of AWS's is no pin, since it has a release for each version.
func readRelease(v *Values, text string) bool {
	if readKeyword(&v.Release, text, ReleaseOff, ReleaseLatest) {
		return true
	}
	name, ok := release.Parse(text)
	ofAWS := !strings.HasPrefix(v.Release, "image:") && strings.IndexFunc(name, unicode.IsDigit) == 0
	if ofAWS {
		return release.WellFormed(v.Release)
	}
	v.Release = name
	return ok && name != ReleaseOff && name != ReleaseLatest
}

func readRollback(v *Values, text string) bool {
	names, ok := Builds(text)
	v.Rollback = slices.Concat(v.Rollback, names)
	return ok
}

func readImageSource(v *Values, text string) (ok bool) {
	if readKeyword(new(string), text, "none", "off") {
		return true
	}
	v.ImageSource, ok = release.ParseSource(text)
	return ok
}

// Builds reads a list of releases and builds, and reports whether each is one.
func Builds(text string) (names []string, ok bool) { return parseBuilds(text) }

var parseBuilds = rememberedList(func(text string) (names []string, ok bool) {
	for _, item := range Items(Clean(text), ',') {
		name, ok := release.Parse(item)
		if !ok {
			return nil, false
		}
		names = append(names, name)
	}
	return names, true
})

func readDeny(v *Values, text string) bool {
	names, ok := Builds(text)
	v.Deny = slices.Concat(v.Deny, names)
	return ok
}

func readKubernetes(v *Values, text string) bool {
	var word string
	ok := readKeyword(&word, text, "off", "cluster")
	v.FollowCluster = word == "cluster"
	return ok
}

func readAfter(v *Values, text string) (ok bool) {
	v.After, ok = parseLeaders(text)
	return ok
}

var parseLeaders = rememberedList(func(text string) (leaders []group.Ref, ok bool) {
	for _, item := range Items(text, ',') {
		ref, err := group.ParseLeader(item)
		if err != nil {
			return nil, false
		}
		leaders = append(leaders, ref)
	}
	return leaders, len(leaders) <= longestList
})

func readAlarms(v *Values, text string) (ok bool) {
	v.Alarms, ok = parseAlarms(text)
	return ok
}

var parseAlarms = rememberedList(func(text string) ([]string, bool) {
	alarms := Items(text, ',')
	return alarms, len(alarms) <= longestList && !slices.ContainsFunc(alarms, func(name string) bool { return !isName(name) })
})

var (
	imageID      = regexp.MustCompile(`^ami-([0-9a-f]{8}|[0-9a-f]{17})$`)
	podPattern   = regexp.MustCompile(`^[a-z0-9*-]{1,63}/[a-z0-9*.-]{1,253}$`)
	instanceType = regexp.MustCompile(`^[a-z][a-z0-9-]{0,30}\.[a-z0-9-]{1,20}$`)
)

func readEvictAnyway(v *Values, text string) (ok bool) {
	v.EvictAnyway, ok = parsePods(text)
	return ok
}

var parsePods = rememberedList(func(text string) ([]string, bool) {
	pods := Items(strings.ToLower(text), ',')
	return pods, len(pods) <= longestList && !slices.ContainsFunc(pods, func(pod string) bool { return !podPattern.MatchString(pod) })
})

func readImage(v *Values, text string) bool {
	v.Image = strings.ToLower(text)
	return IsImage(v.Image)
}

// IsImage reports whether text is an AMI id.
func IsImage(text string) bool { return imageID.MatchString(text) }

// IsInstanceType reports whether text is spelt as an instance type is.
func IsInstanceType(text string) bool { return instanceType.MatchString(text) }

func readInstanceTypes(v *Values, text string) bool {
	const most = 20
	v.InstanceTypes = Items(strings.ToLower(text), ',')
	return len(v.InstanceTypes) > 0 && len(v.InstanceTypes) <= most &&
		!slices.ContainsFunc(v.InstanceTypes, func(name string) bool { return !IsInstanceType(name) })
}

const drainViaDefault = "default"

// drainName is the pattern of the parameter Name in drain.yaml. It has no colon, so no value can be a function's ARN or alias.
var drainName = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,39}$`)

func readDrainVia(v *Values, text string) bool {
	text = strings.ToLower(text)
	if !drainName.MatchString(text) {
		return false
	} else if text != drainViaDefault {
		v.DrainVia = text
	}
	return true
}

func readASG(v *Values, text string) bool {
	v.ASG = text
	return isName(text) && !strings.Contains(text, ":")
}

// isName reports whether CloudWatch and Auto Scaling could have something by this name.
func isName(text string) bool {
	const longest = 255
	return len(text) <= longest && !strings.ContainsFunc(text, unicode.IsControl)
}

var (
	spacedUnit  = regexp.MustCompile(`\s*([a-z])\s*`)
	capitalM    = regexp.MustCompile(`\d\s*M\b|\dM\d`)
	leadingDays = regexp.MustCompile(`^(\d{1,3}(?:\.\d+)?)d`)
)

// monthsOrMinutes reports whether a capital M has no hours or seconds beside it to show that it means minutes.
func monthsOrMinutes(text string) bool {
	return capitalM.MatchString(text) && !strings.ContainsAny(text, "hHsS")
}

// ParseDuration reads a duration as settings spell it.
func ParseDuration(text string) (d time.Duration, ok bool) {
	ok = readDuration(&d, Clean(text))
	return d, ok
}

// readDuration reads Go's durations, with days in front.
func readDuration(into *time.Duration, text string) bool {
	if monthsOrMinutes(text) {
		return false
	}
	text = spacedUnit.ReplaceAllString(strings.ToLower(text), "$1")
	*into = 0
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		hours, _ := time.ParseDuration(match[1] + "h") // the pattern admits only a small number
		*into, text = 24*hours, "0s"+text[len(match[0]):]
	}
	rest, err := time.ParseDuration(text)
	*into += rest
	return err == nil && rest >= 0 && rest <= longestDuration && *into <= longestDuration
}
