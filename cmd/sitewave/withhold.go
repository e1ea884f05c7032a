package main

import "github.com/spf13/cobra"

func (a *app) withholdCommand() *cobra.Command {
	return &cobra.Command{Use: "withhold", Hidden: true}
}
