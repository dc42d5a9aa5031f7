package ec2

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// Write is the Input of CreateLaunchTemplateVersion.
type Write struct {
	Template                   *LaunchTemplate // nil if there is no such template
	InstanceType, Image, Token string
}

type operation struct {
	members *regexp.Regexp // of the request, those that are implemented
	serve   func(*Service, url.Values) (any, error)
}

func members(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(Action|Version|` + names + `)$`)
}

var operations = map[string]operation{
	"DescribeImages": {
		members(`(ImageId|Owner)\.\d+|Filter\.\d+\.(Name|Value\.\d+)|Include(Deprecated|Disabled)|MaxResults|NextToken`),
		(*Service).describeImages,
	},
	"DescribeInstances":     {members(`Filter\.1\.(Name|Value\.\d+)`), (*Service).describeInstances},
	"DescribeSubnets":       {members(`SubnetId\.\d+`), (*Service).describeSubnets},
	"DescribeInstanceTypes": {members(`InstanceType\.\d+`), (*Service).describeInstanceTypes},
	"DescribeLaunchTemplateVersions": {
		members(`LaunchTemplate(Id|Name|Version\.\d+)|MaxResults|NextToken|M(in|ax)Version|ResolveAlias`), (*Service).describeVersions,
	},
	"CreateLaunchTemplateVersion": {
		members(`LaunchTemplate(Id|Name)|SourceVersion|ClientToken|VersionDescription|` + dataMembers), (*Service).createVersion,
	},
	"CreateLaunchTemplate": {
		members(`LaunchTemplateName|ClientToken|VersionDescription|` + tagMembers + `|` + dataMembers), (*Service).createTemplate,
	},
	"DescribeLaunchTemplates": {members(`LaunchTemplate(Id|Name)\.1`), (*Service).describeTemplate},
	"ModifyLaunchTemplate":    {members(`LaunchTemplateId|SetDefaultVersion|ClientToken`), (*Service).modifyTemplate},
}

// Name implements wire.Service.
func (*Service) Name() string { return "ec2" }

// Decode implements wire.Service.
func (s *Service) Decode(_ *http.Request, body []byte) (*wire.Call, error) {
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, fmt.Errorf("read an EC2 request: %w", err)
	}
	name := form.Get("Action")
	op, ok := operations[name]
	if !ok {
		return nil, wire.Unimplemented("ec2:%s", name)
	}
	for _, key := range slices.Sorted(maps.Keys(form)) {
		if !op.members.MatchString(key) && form.Get(key) != "" { // an empty list is sent as its bare name
			return nil, wire.Unimplemented("%s in ec2:%s", key, name)
		}
	}
	do := func(wire.Caller) (any, error) { return op.serve(s, form) }
	call := &wire.Call{Action: "ec2:" + name, Input: form, Protocol: protocol(name), Do: do}
	if name == "CreateLaunchTemplateVersion" {
		t := s.Template(form.Get("LaunchTemplateId"), form.Get("LaunchTemplateName"))
		call.Input = &Write{t, form.Get(data + "InstanceType"), form.Get(data + "ImageId"), form.Get("ClientToken")}
		call.Resources = []string{s.templateARN("*")}
		if t != nil {
			call.Resources = []string{s.templateARN(t.ID)}
		}
	}
	return call, nil
}

// protocol is ec2Query, for the operation that it names.
type protocol string

// Result implements wire.Protocol.
func (p protocol) Result(output any) (wire.Response, error) {
	return encode(http.StatusOK, xml.Name{Space: "http://ec2.amazonaws.com/doc/2016-11-15/", Local: string(p) + "Response"}, output)
}

// Refusal implements wire.Protocol.
func (protocol) Refusal(e *wire.Error) (wire.Response, error) {
	return encode(e.Status, xml.Name{Local: "Response"}, struct {
		Code    string `xml:"Errors>Error>Code"`
		Message string `xml:"Errors>Error>Message"`
	}{e.Code, e.Message})
}

func encode(status int, root xml.Name, content any) (wire.Response, error) {
	var body bytes.Buffer
	err := xml.NewEncoder(&body).EncodeElement(content, xml.StartElement{Name: root})
	return wire.Response{Status: status, Header: http.Header{"Content-Type": {"text/xml"}}, Body: body.Bytes()}, err
}

// numbered returns the list that a form holds as name.1, name.2 and so on.
func numbered(form url.Values, name string) []string {
	var list []string
	for n := 1; form.Has(name + "." + strconv.Itoa(n)); n++ {
		list = append(list, form.Get(name+"."+strconv.Itoa(n)))
	}
	return list
}

func (*Service) describeInstanceTypes(form url.Values) (any, error) {
	type typeXML struct {
		Name          string   `xml:"instanceType"`
		Architectures []string `xml:"processorInfo>supportedArchitectures>item"`
		VCPUs         int      `xml:"vCpuInfo>defaultVCpus"`
		Memory        int      `xml:"memoryInfo>sizeInMiB"`
		Interfaces    int      `xml:"networkInfo>maximumNetworkInterfaces"`
		Addresses     int      `xml:"networkInfo>ipv4AddressesPerInterface"`
	}
	var out struct {
		Types []typeXML `xml:"instanceTypeSet>item"`
	}
	names := numbered(form, "InstanceType")
	if names == nil {
		return nil, wire.Unimplemented("a list of all instance types")
	}
	for _, name := range names {
		t, known := FindInstanceType(name)
		if !known {
			return nil, wire.Errorf("InvalidInstanceType", "The following supplied instance types do not exist: [%s]", name)
		}
		interfaces, addresses := t.Network()
		out.Types = append(out.Types, typeXML{name, []string{t.Architecture}, t.VCPUs, t.MemoryMiB, interfaces, addresses})
	}
	return out, nil
}
