// Package kube calls a cluster's Kubernetes API. It makes one call at a time and never
// waits or retries, since waiting belongs to the state machine. It sends JSON, and
// reads protobuf or JSON, whichever the server gives.
package kube

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
)

const (
	// dialTimeout is the shorter, so that an endpoint that drops packets reads as
	// unreachable and not as slow.
	dialTimeout = 6 * time.Second
	callTimeout = 10 * time.Second
	// reserve is the time that must be left to start a call and still answer in time.
	reserve = callTimeout + 2*time.Second

	pageSize = 500
)

// Config says how to reach a cluster.
type Config struct {
	Endpoint string
	CA       []byte
	Token    string
	// Transport, if set, takes the place of a TLS connection.
	Transport http.RoundTripper
	// Now is the clock against which a context's deadline is read.
	Now func() time.Time
}

// Client calls one cluster.
type Client struct {
	api   *rest.RESTClient
	now   func() time.Time
	close func()
}

// New returns a Client, which the caller must close.
func New(cfg Config) (*Client, error) {
	client, web := &Client{now: cfg.Now, close: func() {}}, &http.Client{Transport: cfg.Transport}
	if cfg.Transport == nil {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM(cfg.CA) {
			return nil, errors.New("the cluster's certificate authority is not a PEM certificate")
		}
		secure := &http.Transport{
			DialContext:     (&net.Dialer{Timeout: dialTimeout}).DialContext,
			TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		}
		web.Transport, web.Timeout, client.close = secure, callTimeout, secure.CloseIdleConnections
	}
	web.Transport = transport.NewBearerAuthRoundTripper(cfg.Token, web.Transport)

	scheme := runtime.NewScheme()
	err := errors.Join(corev1.AddToScheme(scheme), policyv1.AddToScheme(scheme), authorizationv1.AddToScheme(scheme),
		appsv1.AddToScheme(scheme), batchv1.AddToScheme(scheme), autoscalingv1.AddToScheme(scheme), storagev1.AddToScheme(scheme))
	if err != nil {
		return nil, fmt.Errorf("registering the Kubernetes types: %w", err)
	}
	// The typed clients can't be told not to sleep and retry; a plain REST client can.
	client.api, err = rest.UnversionedRESTClientForConfigAndClient(&rest.Config{
		Host: cfg.Endpoint, QPS: -1, WarningHandler: rest.NoWarnings{},
		ContentConfig: rest.ContentConfig{
			ContentType:          runtime.ContentTypeJSON,
			AcceptContentTypes:   runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON,
			NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
		},
	}, web)
	if err != nil {
		return nil, fmt.Errorf("making a client for %s: %w", cfg.Endpoint, err)
	}
	return client, nil
}

// Close drops the connection, which would not outlive the function's freezing.
func (c *Client) Close() { c.close() }

// do makes one call, if there is time for it, and reads the answer into out unless that is nil.
func (c *Client) do(ctx context.Context, request *rest.Request, out runtime.Object) error {
	if deadline, bounded := ctx.Deadline(); bounded && deadline.Sub(c.now()) < reserve {
		return ErrOutOfTime
	}
	result := request.SetHeader("User-Agent", "nodetend").MaxRetries(0).Do(ctx)
	if err := result.Error(); err != nil || out == nil {
		return classify(err)
	}
	return result.Into(out)
}

type listPointer[L any] interface {
	*L
	runtime.Object
	metav1.ListInterface
}

// list hands over a collection page by page, so that no more than a page is in memory.
func list[L any, P listPointer[L]](ctx context.Context, c *Client, path, fields string, each func(P) error) error {
	for next := ""; ; {
		request := c.api.Get().AbsPath(path).Param("limit", strconv.Itoa(pageSize))
		if fields != "" {
			request.Param("fieldSelector", fields)
		}
		if next != "" {
			request.Param("continue", next)
		}
		page := P(new(L))
		if err := c.do(ctx, request, page); err != nil {
			return err
		}
		if err := each(page); err != nil {
			return err
		}
		next = page.GetContinue()
		if next == "" {
			return nil
		}
	}
}
