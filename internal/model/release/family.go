// Package release knows where AWS publishes node AMI releases, how they are
// spelt and ordered, and which of them have been seen.
package release

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Family is a kind of operating system, whose releases share a spelling and an order.
type Family string

// The families for which AWS publishes releases.
const (
	AmazonLinux  Family = "Amazon Linux"
	Bottlerocket Family = "Bottlerocket"
	Windows      Family = "Windows"
)

// A spelling captures the numbers that order a release, most significant first.
type spelling struct {
	pattern *regexp.Regexp
	example string
}

var spellings = map[Family]spelling{
	AmazonLinux: {regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})\.(\d{1,4})-(\d{8})$`), "1.33.8-20260304"},
	// The suffix is a commit, which has no order.
	Bottlerocket: {regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})\.(\d{1,4})-[0-9a-f]{8}$`), "1.19.2-29cc92cc"},
	Windows:      {regexp.MustCompile(`^(\d{1,4})\.(\d{1,4})-(\d{4})\.(\d\d)\.(\d\d)$`), "1.31-2024.11.12"},
	OwnImages:    {imageName, "ami-0a1b2c3d4e5f60718"},
}

// WellFormed reports whether some family spells a release this way.
func WellFormed(release string) bool { return FamilyOf(release) != "" }

// Spells reports whether release is spelt as this family's are.
func (f Family) Spells(release string) bool {
	return f.parts(release) != nil && (f != Bottlerocket || !endsInDate.MatchString(release))
}

// endsInDate tells an Amazon Linux release from one of Bottlerocket, whose commit may also be all digits.
// About one commit in 100,000 reads as a date.
var endsInDate = regexp.MustCompile(`-20\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$`)

// Example is a release of this family, for messages.
func (f Family) Example() string { return spellings[f].example }

// Compare orders two releases, older first. What is misspelt comes before all else.
func (f Family) Compare(a, b string) int {
	switch {
	case f != OwnImages:
		return slices.Compare(f.numbers(a), f.numbers(b))
	case Same(a, b):
		return 0
	}
	return cmp.Or(imageCreated(a).Compare(imageCreated(b)), strings.Compare(a, b))
}

// Serves reports whether a release is for a Kubernetes version such as "1.33".
// Bottlerocket's number looks like one, but the same release serves several. An own image does not say.
func (f Family) Serves(release, kubernetes string) bool {
	parts := f.parts(release)
	return parts != nil && (f == Bottlerocket || f == OwnImages || parts[0]+"."+parts[1] == kubernetes)
}

// Build is what a release has in common with its siblings for other Kubernetes
// versions and AMI types: the date, Bottlerocket's version, or an own image's tag or name.
func (f Family) Build(release string) string {
	parts := f.parts(release)
	switch {
	case parts == nil:
		return release
	case f == OwnImages:
		return cmp.Or(parts[2], parts[0])
	case f == Bottlerocket:
		return parts[0] + "." + parts[1] + "." + parts[2]
	case f == Windows:
		return parts[2] + "." + parts[3] + "." + parts[4]
	default:
		return parts[3]
	}
}

func (f Family) parts(release string) []string {
	if s, known := spellings[f]; known {
		if match := s.pattern.FindStringSubmatch(release); match != nil {
			return match[1:]
		}
	}
	return nil
}

func (f Family) numbers(release string) []int {
	var numbers []int
	for _, part := range f.parts(release) {
		n, _ := strconv.Atoi(part) // the pattern admits only a few digits
		numbers = append(numbers, n)
	}
	return numbers
}
