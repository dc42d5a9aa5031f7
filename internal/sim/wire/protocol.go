package wire

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

// Protocol encodes a service's answers.
type Protocol interface {
	Result(output any) (Response, error)
	Refusal(*Error) (Response, error)
}

// Response is an encoded answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// The JSON protocols. Outputs are marshalled by encoding/json.
var (
	JSON10   Protocol = jsonProtocol("application/x-amz-json-1.0")
	JSON11   Protocol = jsonProtocol("application/x-amz-json-1.1")
	RESTJSON Protocol = jsonProtocol("application/json")
)

// jsonProtocol is the content type, which is all that differs in the answers.
type jsonProtocol string

func (p jsonProtocol) Result(output any) (Response, error) {
	if output == nil {
		output = struct{}{}
	}
	body, err := json.Marshal(output)
	return Response{http.StatusOK, http.Header{"Content-Type": {string(p)}}, body}, err
}

func (p jsonProtocol) Refusal(e *Error) (Response, error) {
	fields := map[string]any{"__type": e.Code, "message": e.Message}
	maps.Copy(fields, e.Fields)
	body, err := json.Marshal(fields)
	return Response{e.Status, http.Header{"Content-Type": {string(p)}, "X-Amzn-Errortype": {e.Code}}, body}, err
}

// Target returns the operation that an awsJson request names.
func Target(r *http.Request) string {
	_, operation, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	return operation
}

// DecodeJSON reads a request body. A member that input lacks is an error, so
// that no part of a request is silently ignored.
func DecodeJSON(body []byte, input any) error {
	if len(body) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(input); err != nil {
		return Unimplemented("this request: %w", err)
	}
	return nil
}

// JSONCall decodes body as the input of do and returns the call that runs it.
// If resources is not nil, it names the ARNs that the input touches.
func JSONCall[In any](
	p Protocol, action string, body []byte, resources func(*In) []string, do func(Caller, *In) (any, error),
) (*Call, error) {
	input := new(In)
	if err := DecodeJSON(body, input); err != nil {
		return nil, fmt.Errorf("%s: %w", action, err)
	}
	call := &Call{Action: action, Input: input, Protocol: p, Do: func(c Caller) (any, error) { return do(c, input) }}
	if resources != nil {
		call.Resources = resources(input)
	}
	return call, nil
}

// Query is the awsQuery protocol for one operation. An output is marshalled by
// encoding/xml as the content of the operation's Result element.
type Query struct {
	Namespace string
	Operation string
}

// Result implements Protocol.
func (q Query) Result(output any) (Response, error) {
	var body bytes.Buffer
	fmt.Fprintf(&body, "<%sResponse xmlns=%q>", q.Operation, q.Namespace)
	if output == nil {
		output = struct{}{}
	}
	err := xml.NewEncoder(&body).EncodeElement(output, xml.StartElement{Name: xml.Name{Local: q.Operation + "Result"}})
	fmt.Fprintf(&body, "</%sResponse>", q.Operation)
	return Response{http.StatusOK, http.Header{"Content-Type": {"text/xml"}}, body.Bytes()}, err
}

// Refusal implements Protocol.
func (q Query) Refusal(e *Error) (Response, error) {
	type ErrorResponse struct {
		Type    string `xml:"Error>Type"`
		Code    string `xml:"Error>Code"`
		Message string `xml:"Error>Message"`
	}
	fault := "Sender"
	if e.Status >= http.StatusInternalServerError {
		fault = "Receiver"
	}
	body, err := xml.Marshal(ErrorResponse{fault, e.Code, e.Message})
	return Response{e.Status, http.Header{"Content-Type": {"text/xml"}}, body}, err
}

// Members returns the list that an awsQuery form holds as name.member.1, name.member.2 and so on.
func Members(form url.Values, name string) []string {
	var members []string
	for {
		key := name + ".member." + strconv.Itoa(len(members)+1)
		if !form.Has(key) {
			return members
		}
		members = append(members, form.Get(key))
	}
}
