package main

import "github.com/spf13/cobra"

func (a *app) panelCommand() *cobra.Command {
	return &cobra.Command{Use: "panel", Hidden: true}
}
