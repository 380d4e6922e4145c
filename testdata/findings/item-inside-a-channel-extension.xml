<feed><list><item><title>Not an entry</title></item></list></feed>
