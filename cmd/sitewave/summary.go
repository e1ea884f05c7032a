package main

import "github.com/spf13/cobra"

func (a *app) summaryCommand() *cobra.Command {
	return &cobra.Command{Use: "summary", Hidden: true}
}
