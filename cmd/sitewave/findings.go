package main

import "github.com/spf13/cobra"

func (a *app) findingsCommand() *cobra.Command {
	return &cobra.Command{Use: "findings", Hidden: true}
}
