package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) labCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lab RUN",
		Short: "Move a rubric's weights in a browser, and watch the ranking answer",
		Long: `Lab serves a page on loopback with a slider for each weight. Moving one shows the new median,
rank correlation, top sites and movers, and a button downloads the proposal as a rubric file.
The run is read once and let go, so other commands may use it meanwhile. Ctrl-C ends the lab.`,
		Example: `  sitewave lab runs/december
  sitewave lab runs/stores --rubric aur@v1.0.1 --port 8080`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	flags.addTop(command)
	port := command.Flags().Uint16("port", 0, "listen on this `PORT` of 127.0.0.1 (default: any that is free)")
	command.RunE = func(command *cobra.Command, args []string) error {
		scores, err := a.loadScores(command.Context(), flags, args[0])
		if err != nil {
			return err
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			return fmt.Errorf("%w; choose another --port, or leave it out for a free one", err)
		}
		defer listener.Close()
		if err := a.print(labResult("http://" + listener.Addr().String() + "/")); err != nil {
			return err
		}
		server := &http.Server{Handler: report.Lab(scores, flags.options.Top), ReadHeaderTimeout: time.Minute}
		defer context.AfterFunc(command.Context(), func() { server.Close() })()
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil // Ctrl-C is how a lab is meant to end
	}
	return command
}

func labResult(url string) document.Result {
	return document.Result{
		Value: struct {
			URL string `json:"url"`
		}{url},
		Table: document.Table{Columns: []string{"url"}, Rows: [][]document.Cell{{document.Text(url)}}},
		Text:  document.Document{document.Paragraph("The lab is open until Ctrl-C, at:"), document.Code{url}},
	}
}
