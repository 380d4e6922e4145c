<channel><title>Notes</title><item/><channel><title>Other</title></channel></channel>
