package scenario

import (
	"errors"
	"regexp"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/eks"
)

// Verbatim is text whose spaces and line breaks are part of it.
type Verbatim string

// Setting is text that may be empty, such as a tag's value.
type Setting string

// UnmarshalText takes any text.
func (s *Setting) UnmarshalText(text []byte) error {
	*s = Setting(text)
	return nil
}

// Version is a Kubernetes version.
type Version string

var versionSyntax = regexp.MustCompile(`^1\.[1-9]\d$`)

// UnmarshalText reads 1.33 or v1.33.
func (v *Version) UnmarshalText(text []byte) error {
	*v = Version(strings.TrimPrefix(string(text), "v"))
	if !versionSyntax.MatchString(string(*v)) {
		return errors.New("a Kubernetes version such as 1.33")
	}
	return nil
}

// AMIType is the name of one of EKS's AMI types.
type AMIType string

// UnmarshalText reads a name in any letter case.
func (t *AMIType) UnmarshalText(text []byte) error {
	var names []string
	for _, known := range eks.AMITypes {
		names = append(names, known.Name)
	}
	name, err := oneOf(string(text), strings.Join(names, "|"))
	*t = AMIType(name)
	return err
}

// Details returns what EKS knows of the type.
func (t AMIType) Details() eks.AMIType {
	details, _ := eks.FindAMIType(string(t))
	return details
}

// NoticeType is the type of one of nodetend's notices.
type NoticeType string

// UnmarshalText reads a type in any letter case. A misspelt one would never
// occur, and so would pass unseen among the notices that must not.
func (t *NoticeType) UnmarshalText(text []byte) error {
	name, err := oneOf(string(text), "Scaled|Edit Waiting|Edit Skipped|Setting Rejected|Drift Detected|"+
		"Release Published|Release Blocked|Update Blocked|Update Started|Update Finished|Update Failed|Surplus Removed|"+
		"Shrink Skipped|Capacity Repaired|Capacity Short|Group Unhealthy|Drain Blocked|Dry Run|Step Failed|"+
		"Alarm After Update|Rolled Back|Approval Needed")
	*t = NoticeType(name)
	return err
}
