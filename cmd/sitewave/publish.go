package main

import "github.com/spf13/cobra"

func (a *app) publishCommand() *cobra.Command {
	return &cobra.Command{Use: "publish", Hidden: true}
}
