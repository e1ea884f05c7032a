package main

import "github.com/spf13/cobra"

func (a *app) sitesCommand() *cobra.Command {
	return &cobra.Command{Use: "sites", Hidden: true}
}
