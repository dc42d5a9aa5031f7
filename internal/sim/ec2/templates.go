package ec2

import (
	"encoding/xml"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// This file has the calls with which Terraform keeps a launch template. nodetend makes none of them.

const (
	tagMembers = `TagSpecification\.\d+\.(ResourceType|Tag\.\d+\.(Key|Value))`
	// inertMembers of a version are kept and shown, and change nothing that is simulated.
	inertMembers = `MetadataOptions\.\w+|Monitoring\.Enabled|SecurityGroupId\.\d+|` + tagMembers
	dataMembers  = `LaunchTemplateData\.(InstanceType|ImageId|UserData|` +
		`BlockDeviceMapping\.\d+\.(DeviceName|Ebs\.VolumeSize|Ebs\.SnapshotId)|` + inertMembers + `)`
)

type templateXML struct {
	ID        string   `xml:"launchTemplateId"`
	Name      string   `xml:"launchTemplateName"`
	CreatedAt string   `xml:"createTime"`
	Default   int      `xml:"defaultVersionNumber"`
	Latest    int      `xml:"latestVersionNumber"`
	Tags      []tagXML `xml:"tagSet>item"`
}

type oneTemplateXML struct {
	Template templateXML `xml:"launchTemplate"`
}

func (t *LaunchTemplate) summary() oneTemplateXML {
	return oneTemplateXML{templateXML{t.ID, t.Name, t.Versions[0].CreatedAt.Format(time.RFC3339), t.Number(""), len(t.Versions), t.tags}}
}

func (s *Service) createTemplate(form url.Values) (any, error) {
	t := &LaunchTemplate{ID: fmt.Sprintf("lt-1%016x", len(s.byID)), Name: form.Get("LaunchTemplateName")}
	if s.byName[t.Name] != nil {
		return nil, wire.Errorf("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use.")
	}
	for n := 1; form.Has(fmt.Sprintf("TagSpecification.1.Tag.%d.Key", n)); n++ {
		tag := fmt.Sprintf("TagSpecification.1.Tag.%d.", n)
		t.tags = append(t.tags, tagXML{form.Get(tag + "Key"), form.Get(tag + "Value")})
	}
	v, err := t.derive(form)
	if err != nil {
		return nil, err
	}
	v.Description, v.CreatedAt = form.Get("VersionDescription"), s.network.Engine().Now()
	t.Versions = []TemplateVersion{v}
	s.Add(t)
	return t.summary(), nil
}

func (s *Service) describeTemplate(form url.Values) (any, error) {
	t, err := s.named(url.Values{"LaunchTemplateId": form["LaunchTemplateId.1"], "LaunchTemplateName": form["LaunchTemplateName.1"]})
	if err != nil {
		return nil, err
	}
	return struct {
		Templates []templateXML `xml:"launchTemplates>item"`
	}{[]templateXML{t.summary().Template}}, nil
}

func (s *Service) modifyTemplate(form url.Values) (any, error) {
	t, err := s.named(form)
	if err != nil {
		return nil, err
	}
	version := form.Get("SetDefaultVersion")
	if t.Number(version) == 0 {
		return nil, t.noVersion(version)
	}
	t.Default = t.Number(version)
	return t.summary(), nil
}

// inert holds members by their names in a request, such as SecurityGroupId.1.
type inert map[string]string

var inertMember = members(inertMembers)

// with returns the members once a request has set some.
func (m inert) with(form url.Values) inert {
	all := inert{}
	maps.Copy(all, m)
	for key := range form {
		name, isData := strings.CutPrefix(key, data)
		if isData && inertMember.MatchString(name) {
			all[name] = form.Get(key)
		}
	}
	return all
}

// element is XML of any name.
type element struct {
	XMLName  xml.Name
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// elements spells the members as a response does: the list Tag.N is the items of a tagSet.
func (m inert) elements() []element {
	children := map[string]inert{}
	for key, value := range m {
		name, rest, _ := strings.Cut(key, ".")
		if children[name] == nil {
			children[name] = inert{}
		}
		children[name][rest] = value
	}
	delete(children, "")
	var all []element
	for _, name := range slices.Sorted(maps.Keys(children)) {
		e := element{Text: children[name][""], Children: children[name].elements()}
		e.XMLName.Local = strings.ToLower(name[:1]) + name[1:]
		if _, err := strconv.Atoi(name); err == nil {
			e.XMLName.Local = "item"
		} else if len(e.Children) > 0 && e.Children[0].XMLName.Local == "item" {
			e.XMLName.Local += "Set"
		}
		all = append(all, e)
	}
	return all
}
