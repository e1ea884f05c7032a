package main

import "github.com/spf13/cobra"

func (a *app) robotsCommand() *cobra.Command {
	return &cobra.Command{Use: "robots", Hidden: true}
}
