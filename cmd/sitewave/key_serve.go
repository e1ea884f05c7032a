package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/webbotauth"
)

type keyServeFlags struct {
	keyFiles    []string
	agent       string
	draft       bool
	listen      string
	certificate string
	tlsKey      string
}

func (a *app) keyServeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve --sign-key FILE",
		Short: "Serve the directory in which sites find your public key",
		Long: `Serve the directory in which sites find your public key, until interrupted.

Verifiers ask for it over https, and want each reply signed, so a static file will not do.
Put this server behind your own TLS proxy, or give it a certificate and a public address.`,
		Example: `  sitewave key serve --sign-key bot.pem --sign-agent https://bot.example
  sitewave key serve --sign-key bot.pem --sign-agent https://bot.example --listen :443 --tls-cert chain.pem --tls-key tls.pem`,
		Args: arguments,
	}

	flags := &keyServeFlags{}
	set := command.Flags()
	set.StringArrayVar(&flags.keyFiles, "sign-key", nil, "a key's PEM or JWK `FILE`; repeat it while one key replaces another")
	set.StringVar(&flags.agent, "sign-agent", "", "the https `URL` of the host that replies are signed for (default: each request's Host)")
	set.BoolVar(&flags.draft, "sign-draft", false, "sign in the IETF draft's form, not the one that Cloudflare verifies")
	set.StringVar(&flags.listen, "listen", "127.0.0.1:8080", "the `ADDRESS` and port to listen on")
	set.StringVar(&flags.certificate, "tls-cert", "", "serve https with the certificate chain in this PEM `FILE`")
	set.StringVar(&flags.tlsKey, "tls-key", "", "the PEM `FILE` of that certificate's key")
	require(command, "sign-key")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")

	command.RunE = func(command *cobra.Command, _ []string) error {
		directory, err := a.directoryOf(flags)
		if err != nil {
			return err
		}
		listener, scheme, err := flags.openListener()
		if err != nil {
			return err
		}

		for _, key := range directory.Keys {
			a.note("Publishing the key with the id %s.", webbotauth.KeyID(key))
		}
		a.note("Serving %s://%s%s until interrupted.", scheme, listener.Addr(), webbotauth.DirectoryPath)
		return a.serveUntilDone(command.Context(), listener, directory.Handler())
	}
	return command
}

func (a *app) directoryOf(flags *keyServeFlags) (webbotauth.Directory, error) {
	directory := webbotauth.Directory{Form: webbotauth.Deployed}
	if flags.draft {
		directory.Form = webbotauth.Draft
	}
	if flags.agent != "" {
		agent, err := webbotauth.ParseAgent(flags.agent)
		if err != nil {
			return webbotauth.Directory{}, badinput.Errorf("--sign-agent: %w", err)
		}
		directory.Agent = agent
	}
	for _, path := range flags.keyFiles {
		key, err := a.readKey(path)
		if err != nil {
			return webbotauth.Directory{}, err
		}
		directory.Keys = append(directory.Keys, key)
	}
	return directory, nil
}

// openListener listens on the address, with TLS if there is a certificate.
func (f *keyServeFlags) openListener() (listener net.Listener, scheme string, err error) {
	if _, _, err := net.SplitHostPort(f.listen); err != nil {
		return nil, "", badinput.Errorf("--listen must be an address and a port, such as 127.0.0.1:8080 or :443, not %q", f.listen)
	}
	if f.certificate == "" {
		listener, err = net.Listen("tcp", f.listen)
		return listener, "http", err
	}

	certificate, err := tls.LoadX509KeyPair(f.certificate, f.tlsKey)
	if err != nil {
		return nil, "", keyFileError("--tls-cert and --tls-key", err)
	}
	listener, err = tls.Listen("tcp", f.listen, &tls.Config{Certificates: []tls.Certificate{certificate}})
	return listener, "https", err
}

// serveUntilDone serves until the context ends. That is how a server is meant to stop, so it is no error.
func (a *app) serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const timeout = 10 * time.Second
	server := &http.Server{
		Handler:        handler,
		ReadTimeout:    timeout,
		WriteTimeout:   timeout,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 32 << 10,
		ErrorLog:       slog.NewLogLogger(a.logger().Handler(), slog.LevelDebug), // a public port sees many failed handshakes
	}

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("the server stopped: %w", err)
	case <-ctx.Done():
		// The server's own timeouts bound this wait.
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
