"""The file formats of gwsurrogate and LALSimulation."""
